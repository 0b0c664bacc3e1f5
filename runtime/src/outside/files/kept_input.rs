//! Standard input for a script that is run many times. It is read once, when a run first asks.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug, Default)]
pub(crate) struct KeptInput {
    bytes: Arc<OnceLock<Result<Vec<u8>, String>>>,
    /// This run's copy, which keeps its own position.
    file: Arc<OnceLock<Arc<File>>>,
}

impl KeptInput {
    pub(crate) fn for_another_run(&self) -> Self {
        Self { bytes: self.bytes.clone(), file: Arc::default() }
    }

    pub(super) fn file(&self) -> io::Result<Arc<File>> {
        if let Some(file) = self.file.get() {
            return Ok(file.clone());
        }
        let bytes = self.bytes.get_or_init(|| {
            let mut bytes = Vec::new();
            io::stdin().read_to_end(&mut bytes).map(|_| bytes).map_err(|it| it.to_string())
        });
        let mut file = tempfile::tempfile()?;
        file.write_all(bytes.as_ref().map_err(|it| io::Error::other(it.clone()))?)?;
        file.rewind()?;
        Ok(self.file.get_or_init(|| Arc::new(file)).clone())
    }
}
