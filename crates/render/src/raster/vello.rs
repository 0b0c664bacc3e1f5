//! Runs Vello on commands. One that makes it panic is found and left out, and the rest are drawn.

use std::borrow::Cow;

use anyrender::ImageRenderer;
use anyrender::recording::RenderCommand;
use anyrender_vello_cpu::VelloCpuImageRenderer;
use vello_cpu::kurbo::{Affine, Rect};

use super::glyphs::Glyphs;
use super::scene::{opens_layer, play};
use super::surface::Surface;
use crate::failure::{RenderError, contain_panic};

/// Each takes a search. After so many, all that follows the next is left out with it.
const MOST_CULPRITS: usize = 16;

/// Keeps its glyph and image caches from one use to the next.
#[derive(Default)]
pub(crate) struct Vello {
    kept: Option<((u32, u32), VelloCpuImageRenderer)>,
    glyphs: Glyphs,
    /// Why something was left out.
    pub(crate) failure: Option<RenderError>,
}

impl Vello {
    /// `area` lies on whole pixels, and `view` leads from the commands' space to those.
    pub(crate) fn draw(&mut self, commands: &[RenderCommand], view: Affine, area: Rect) -> Surface {
        let mut commands = Cow::Borrowed(commands);
        for culprits in 0..=MOST_CULPRITS + 1 {
            match self.attempt(&commands, view, area) {
                Ok(rgba) => return Surface { area, rgba },
                Err(failure) => self.failure = Some(failure),
            }
            match self.first_culprit(&commands, view, area) {
                Some(culprit) if culprits < MOST_CULPRITS => remove(commands.to_mut(), culprit),
                Some(culprit) => commands.to_mut().truncate(culprit),
                None => break,
            }
        }
        Surface::clear(area)
    }

    fn attempt(
        &mut self,
        commands: &[RenderCommand],
        view: Affine,
        area: Rect,
    ) -> Result<Vec<u8>, RenderError> {
        let size = (area.width() as u32, area.height() as u32);
        let (view, area) = (view.then_translate(-area.origin().to_vec2()), area.size().to_rect());
        // Held outside `self` meanwhile, so a panic discards it.
        let kept = self.kept.take();
        contain_panic(|| {
            let (old_size, mut renderer) =
                kept.unwrap_or_else(|| (size, VelloCpuImageRenderer::new(size.0, size.1)));
            if old_size != size {
                renderer.resize(size.0, size.1);
            }
            renderer.reset();
            let mut pixels = Vec::new();
            renderer.render_to_vec(
                |painter| play(commands, view, area, &mut self.glyphs, painter),
                &mut pixels,
            );
            self.kept = Some((size, renderer));
            pixels
        })
    }

    /// The last command of the shortest beginning that fails. The whole is known to.
    fn first_culprit(
        &mut self,
        commands: &[RenderCommand],
        view: Affine,
        area: Rect,
    ) -> Option<usize> {
        let (mut works, mut fails) = (0, commands.len());
        while works + 1 < fails {
            let middle = works.midpoint(fails);
            match self.attempt(&commands[..middle], view, area) {
                Ok(_) => works = middle,
                Err(_) => fails = middle,
            }
        }
        fails.checked_sub(1)
    }
}

/// A layer goes with its end, but what was in it stays.
fn remove(commands: &mut Vec<RenderCommand>, index: usize) {
    if opens_layer(&commands.remove(index)) {
        let mut depth = 1;
        let closes_it = |command: &RenderCommand| {
            depth += i32::from(opens_layer(command));
            depth -= i32::from(matches!(command, RenderCommand::PopLayer));
            depth == 0
        };
        if let Some(distance) = commands[index..].iter().position(closes_it) {
            commands.remove(index + distance);
        }
    }
}
