//! A frame as it is recorded, before it has pixels.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyrender::Scene;

use crate::canvas::Drawing;

/// Canvases, by the id of the image that stands for each in a scene.
pub(crate) type Drawings = BTreeMap<u64, Arc<Drawing>>;

/// One frame's drawing commands. It can be sent to another thread.
#[derive(Clone)]
pub struct Picture {
    pub(crate) scene: Scene,
    pub(crate) drawings: Drawings,
    pub(crate) width: u32,
    pub(crate) height: u32,
    /// Whether the user has been told that something was left out. A page's pictures share it.
    pub(crate) has_told: Arc<AtomicBool>,
}
