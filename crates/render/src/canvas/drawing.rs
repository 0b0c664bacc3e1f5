//! A canvas as it stood at one moment: what it was before, and the commands since. Whichever thread
//! first needs the pixels makes them, so a window's raster thread does that while script goes on.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use vello_cpu::kurbo::Rect;
use vello_cpu::{Pixmap, RasterizerSettings, RenderContext, Resources, TargetInit};

use super::command::{Clip, Command};
use super::paint::image_paint;
use super::{Composite, Pixels};
use crate::failure::{RenderError, contain_panic};

/// What all the drawings of one canvas share.
pub(super) struct Easel {
    pub(super) width: u16,
    pub(super) height: u16,
    pub(super) vello: Mutex<Option<Box<(RenderContext, Resources)>>>,
    pub(super) failure: Mutex<Option<RenderError>>,
}

#[derive(Default)]
pub(super) enum Base {
    #[default]
    Blank,
    Pixels(Arc<Pixmap>),
    Earlier(Arc<Drawing>),
}

pub(crate) struct Drawing {
    easel: Arc<Easel>,
    work: Mutex<(Base, Vec<Command>)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Base {
    pub(super) fn into_pixels(self, easel: &Easel) -> Arc<Pixmap> {
        match self {
            Self::Blank => Arc::new(Pixmap::new(easel.width, easel.height)),
            Self::Pixels(pixels) => pixels,
            Self::Earlier(drawing) => drawing.pixels(),
        }
    }
}

impl Drawing {
    pub(super) fn new(easel: Arc<Easel>, base: Base, commands: Vec<Command>) -> Arc<Self> {
        Arc::new(Self { easel, work: Mutex::new((base, commands)) })
    }

    pub(crate) fn size(&self) -> (f64, f64) {
        (self.easel.width.into(), self.easel.height.into())
    }

    pub(crate) fn pixels(&self) -> Arc<Pixmap> {
        let mut work = lock(&self.work);
        let (base, commands) = std::mem::take(&mut *work);
        let mut pixels = base.into_pixels(&self.easel);
        if !commands.is_empty()
            && let Err(failure) = contain_panic(|| self.easel.play(commands, &mut pixels))
        {
            *lock(&self.easel.failure) = Some(failure);
        }
        work.0 = Base::Pixels(pixels.clone());
        pixels
    }

    /// Why a drawing of this canvas has failed since the last call, if one has.
    pub(crate) fn take_failure(&self) -> Option<RenderError> {
        lock(&self.easel.failure).take()
    }
}

impl Easel {
    fn play(&self, commands: Vec<Command>, pixels: &mut Arc<Pixmap>) {
        let kept = lock(&self.vello).take();
        let mut vello = kept.unwrap_or_else(|| {
            Box::new((RenderContext::new(self.width, self.height), Resources::new()))
        });
        let (context, resources) = &mut *vello;
        context.reset();
        let mut settings = RasterizerSettings::default();
        // Vello blends within the scene alone, so the old pixels must be in it to be erased or mixed.
        if commands.iter().any(|command| command.composite != Composite::OVER) {
            context.set_paint(image_paint(&Pixels(pixels.clone()), [false; 2], false));
            context.fill_rect(&Rect::new(0.0, 0.0, self.width.into(), self.height.into()));
        } else {
            settings.target_init = TargetInit::SrcOver;
        }
        let mut clip = Clip::default();
        for command in commands {
            if !Arc::ptr_eq(&clip, &command.clip) {
                std::mem::replace(&mut clip, command.clip.clone())
                    .iter()
                    .for_each(|_| context.pop_clip());
                context.reset_transform();
                for (path, rule) in clip.iter() {
                    context.set_fill_rule(*rule);
                    context.push_clip_path(path);
                }
            }
            command.play(context, resources);
        }
        clip.iter().for_each(|_| context.pop_clip());
        context.flush();
        context.render_with(Arc::make_mut(pixels), resources, settings);
        *lock(&self.vello) = Some(vello);
    }
}
