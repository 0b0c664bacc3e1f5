//! The last steps of a frame: layout and paint, if anyone is to see them, and the handing over of the picture.

use std::time::{Duration, Instant};

use jsloop_render::{Handover, Picture, RenderError};

use super::animation_events::animations;
use super::next_frame::{request_frame, take_changes};
use super::sheet_resources::{Patience, await_sheet_resources};
use super::style_sheets::update_style_sheets;
use super::update::{Rendering, lay_out, note_layout, note_omissions, note_page_may_have_moved};
use crate::agent::Scope;
use crate::html::input::wheel::Wheel;
use crate::html::navigation::navigable::Navigable;
use crate::outside::watch::Event;

const LAYOUT: &str = "style and layout";

/// Whether anything takes this document's pictures.
pub(crate) fn is_seen(scope: &Scope) -> bool {
    let navigable = Navigable::of(scope);
    navigable.is_pictured() || (navigable.is_top_level && scope.agent.tracer.wants_picture())
}

/// Whether the picture is out of date though the page is as it was.
fn take_movement(scope: &Scope) -> bool {
    let has_moved = animations(scope).take_need_to_paint();
    let rendering = &mut *Rendering::of(scope);
    has_moved | std::mem::take(&mut rendering.has_moved) | rendering.renderer.has_playing_image()
}

pub(super) fn present(scope: &Scope, time: Duration) -> Result<(), RenderError> {
    note_layout(scope);
    let changed = take_changes(scope);
    if !take_movement(scope) && !changed {
        return Ok(());
    }
    if note_page_may_have_moved(scope) && changed {
        request_frame(scope);
    }
    update_style_sheets(scope);
    if is_seen(scope) {
        scope.rendering_step(LAYOUT, || {
            Rendering::of(scope).renderer.prepare_to_paint(&mut scope.dom_mut())
        })?;
        let picture = scope.rendering_step("paint", || paint(scope, time))?;
        hand_over(scope, picture, time);
        return Ok(());
    }
    let is_laid_out = scope.agent.options.lay_out_frames
        || Rendering::of(scope).renderer.may_animate(&scope.dom());
    if is_laid_out && (changed || scope.agent.options.lay_out_frames) {
        scope.rendering_step(LAYOUT, || lay_out(scope))?;
    } else {
        scope.rendering_step("style and layout (skipped: unseen)", || ());
    }
    scope.rendering_step("paint (skipped: unseen)", || ());
    Ok(())
}

pub(crate) fn paint(scope: &Scope, time: Duration) -> Result<Picture, RenderError> {
    await_sheet_resources(scope, time, Patience::Frame);
    update_style_sheets(scope);
    let is_live = Navigable::of(scope).has_screen();
    let picture = Rendering::of(scope).renderer.paint(&mut scope.dom_mut(), is_live);
    note_omissions(scope);
    picture
}

fn hand_over(scope: &Scope, mut picture: Picture, time: Duration) {
    let (navigable, clock) = (Navigable::of(scope), &scope.agent.clock);
    let run_time = clock.run_time(time);
    scope.agent.tracer.tell(Event::Painted(&picture));
    navigable.recorder.borrow_mut().iter_mut().for_each(|record| record(run_time, picture.clone()));
    if let Some(screen) = &mut *navigable.screen.borrow_mut() {
        let shown_moment = Instant::now().checked_sub(scope.now().saturating_sub(time));
        if let Some(time) = shown_moment.filter(|_| !clock.is_virtual()) {
            let Wheel { turns_queued, may_be_canceled } = *scope.state();
            let turns_handled = navigable.turns_received.get().saturating_sub(turns_queued);
            picture.hand_over(Handover {
                time,
                run_time,
                turns_handled,
                blocks_wheel: may_be_canceled,
            });
        }
        screen.show(picture);
    }
}

/// Called after every task.
pub(crate) fn keep_screen_informed(scope: &Scope) {
    let navigable = Navigable::of(scope);
    let Some(screen) = &mut *navigable.screen.borrow_mut() else { return };
    let (mut rendering, dom) = (Rendering::of(scope), scope.dom());
    if std::mem::take(&mut rendering.title_changed) {
        screen.set_title(&dom.title(scope.document()));
    }
    let takes_text = dom.focused(scope.document()).is_some_and(|field| dom.is_editable(field));
    if navigable.takes_text.replace(takes_text) != takes_text {
        screen.set_takes_text(takes_text);
    }
}
