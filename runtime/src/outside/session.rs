//! What one thread keeps for the whole run, whichever document it shows.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::cluster::{ClusterMember, PAGE};
use super::gauge::Gauge;
use super::output::Output;
use super::remote::Remote;

pub(crate) struct Session {
    pub(crate) output: RefCell<Box<dyn Output>>,
    pub(crate) cluster: ClusterMember,
    pub(crate) remote: Remote,
    pub(crate) gauge: Gauge,
    /// Whether somebody is looking, and may give input at any time.
    pub(crate) has_screen: bool,
    /// Notices that are given once.
    pub(crate) noted: RefCell<BTreeSet<String>>,
}

impl Session {
    pub(crate) fn new(output: Box<dyn Output>, cluster: ClusterMember, remote: Remote) -> Self {
        Self {
            output: RefCell::new(output),
            cluster,
            remote,
            gauge: Gauge::default(),
            has_screen: false,
            noted: RefCell::default(),
        }
    }

    pub(crate) fn print_workers_lines(&self) {
        if self.cluster.lane == PAGE && self.cluster.has_company() {
            let output = &mut *self.output.borrow_mut();
            self.cluster.take_lines().iter().for_each(|(level, text)| output.print(*level, text));
        }
    }
}
