//! From a specifier to a file.
//!
//! <https://nodejs.org/docs/latest-v20.x/api/modules.html#all-together>

use std::path::{Path, PathBuf};

use oxc_resolver::{ResolveContext, ResolveError, ResolveOptions, Resolver};
use url::Url;

use crate::outside::fetch::Access;
use crate::outside::options::FileUse;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Loader {
    Import,
    Require,
}

/// Node's code for an error, and what went wrong.
pub(crate) type Failure = (&'static str, String);

/// As a bundler does for an import in TypeScript or JSX, which may leave the extension out or give that
/// of the file that it would be compiled to.
fn for_dialects(options: ResolveOptions) -> ResolveOptions {
    let list = |words: &str| words.split(' ').map(String::from).collect::<Vec<_>>();
    let aliases = [".js .ts .tsx .jsx", ".mjs .mts", ".cjs .cts"].map(list);
    ResolveOptions {
        extensions: list(".ts .tsx .js .jsx .mts .mjs .json"),
        extension_alias: aliases.map(|all| (all[0].clone(), all)).into(),
        fully_specified: false,
        ..options
    }
}

/// What a page's TypeScript or JSX means by importing this URL. It finds nothing outside the root.
pub(crate) fn complete_import(url: &Url, access: &Access) -> Option<Url> {
    let path = url.to_file_path().ok().filter(|path| url.scheme() == "file" && !path.is_file())?;
    let options = for_dialects(ResolveOptions { symlinks: false, ..ResolveOptions::default() });
    let found =
        Resolver::new(options).resolve(path.parent()?, path.to_str()?).ok()?.into_path_buf();
    let is_served = found.canonicalize().ok()?.starts_with(access.profile.root.as_ref()?);
    Url::from_file_path(found).ok().filter(|_| is_served)
}

/// `None` if there is no such module.
pub(crate) fn resolve(
    specifier: &str,
    folder: &Path,
    (loader, is_from_dialect): (Loader, bool),
    access: &Access,
) -> Result<Option<PathBuf>, Failure> {
    if access.is_sealed() {
        return Ok(None);
    }
    let is_import = loader == Loader::Import;
    let conditions = ["node", "module-sync", if is_import { "import" } else { "require" }];
    let options = ResolveOptions {
        condition_names: conditions.map(String::from).into(),
        extensions: vec![".js".into(), ".json".into()],
        fully_specified: is_import,
        node_path: !is_import,
        ..ResolveOptions::default()
    };
    // A resolver remembers what was missing, and a script may write a module before it loads it.
    let resolver = Resolver::new(if is_from_dialect { for_dialects(options) } else { options });
    let mut search = ResolveContext::default();
    let outcome = resolver.resolve_with_context(folder, specifier, None, &mut search);
    for path in search.file_dependencies.iter().chain(&search.missing_dependencies) {
        access.note_file(path, FileUse::Read);
    }
    match outcome {
        // To `require`, a query is part of the file's name.
        Ok(found) if !is_import && found.query().or(found.fragment()).is_some() => Ok(None),
        Ok(found) => Ok(Some(found.into_path_buf())),
        Err(error) => code_of(&error).map_or(Ok(None), |code| Err((code, message_of(&error)))),
    }
}

fn code_of(error: &ResolveError) -> Option<&'static str> {
    Some(match error {
        ResolveError::NotFound(_) => return None,
        ResolveError::PackagePathNotExported { .. } => "ERR_PACKAGE_PATH_NOT_EXPORTED",
        ResolveError::PackageImportNotDefined(..) => "ERR_PACKAGE_IMPORT_NOT_DEFINED",
        ResolveError::InvalidPackageTarget(..) => "ERR_INVALID_PACKAGE_TARGET",
        ResolveError::Json(_)
        | ResolveError::InvalidPackageConfig(_)
        | ResolveError::InvalidPackageConfigDefault(_)
        | ResolveError::InvalidPackageConfigDirectory(_) => "ERR_INVALID_PACKAGE_CONFIG",
        _ => "ERR_INVALID_MODULE_SPECIFIER",
    })
}

fn message_of(error: &ResolveError) -> String {
    match error {
        ResolveError::Json(json) => {
            format!("Invalid package config {}: {}", json.path.display(), json.message)
        }
        error => error.to_string(),
    }
}
