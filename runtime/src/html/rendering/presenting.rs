//! The last steps of a frame: layout and paint, if anyone is to see them, and the handing over of the picture.

use std::time::{Duration, Instant};

use jsloop_render::{Beyond, Handover, Picture, RenderError};

use super::animation_events::animations;
use super::iframes::paint_iframes;
use super::next_frame::{request_frame, take_changes};
use super::sheet_resources::{Patience, await_sheet_resources};
use super::style_sheets::{take_in_style_sheets, update_style_sheets};
use super::update::{
    Rendering, has_pointer, lay_out, note_failure, note_layout, note_omissions, note_reflow,
};
use crate::agent::Scope;
use crate::agent::trace::Name;
use crate::html::input::wheel::Wheel;
use crate::html::navigation::navigable::Navigable;
use crate::html::navigation::tab::Tab;
use crate::outside::watch::{Event, Kind};

const LAYOUT: &str = "style and layout";

/// Whether anything takes this document's pictures.
pub(crate) fn is_seen(scope: &Scope) -> bool {
    Navigable::of(scope).traversable.is_shown
        && (Tab::of(scope).is_pictured() || scope.agent.tracer.wants_picture())
}

/// Whether the picture is out of date though the page is as it was.
fn take_movement(scope: &Scope) -> bool {
    let has_moved = animations(scope).take_need_to_paint();
    let rendering = &mut *Rendering::of(scope);
    has_moved | std::mem::take(&mut rendering.has_moved) | rendering.renderer.has_playing_image()
}

/// Whether the page's picture is to be made in this frame. It has those of its iframes in it.
#[derive(Default)]
struct NeedsPicture(bool);

pub(super) fn lay_out_for_frame(scope: &mut Scope, time: Duration) {
    note_layout(scope);
    let changed = take_changes(scope);
    if !take_movement(scope) && !changed {
        return;
    }
    let has_pointer = has_pointer(scope);
    if has_pointer && changed {
        request_frame(scope);
    }
    let outcome = if is_seen(scope) {
        let outcome = prepare_to_paint(scope);
        scope.shared::<NeedsPicture>().0 |= outcome.is_ok();
        outcome
    } else if Rendering::of(scope).renderer.has_image_painter() {
        // A worklet's script runs whether or not anyone sees what it paints.
        prepare_to_paint(scope).and_then(|()| paint_as_a_step(scope, time)).map(drop)
    } else if has_pointer {
        prepare_to_paint(scope).inspect(|()| skip_paint(scope))
    } else {
        lay_out_unseen(scope, changed)
    };
    note_failure(scope, outcome);
    note_reflow(scope);
}

fn prepare_to_paint(scope: &Scope) -> Result<(), RenderError> {
    update_style_sheets(scope);
    scope.rendering_step(LAYOUT, || {
        Rendering::of(scope).renderer.prepare_to_paint(&mut scope.dom_mut())
    })
}

fn lay_out_unseen(scope: &Scope, has_changed: bool) -> Result<(), RenderError> {
    take_in_style_sheets(scope);
    let is_laid_out = scope.agent.options.lay_out_frames
        || Rendering::of(scope).renderer.may_animate(&scope.dom());
    if is_laid_out && (has_changed || scope.agent.options.lay_out_frames) {
        scope.rendering_step(LAYOUT, || lay_out(scope))?;
    } else {
        scope.rendering_step("style and layout (skipped: unseen)", || ());
    }
    skip_paint(scope);
    Ok(())
}

fn skip_paint(scope: &Scope) {
    scope.rendering_step("paint (skipped: unseen)", || ());
}

pub(super) fn present(scope: &mut Scope, time: Duration) {
    if Navigable::of(scope).is_the_page() && std::mem::take(&mut scope.shared::<NeedsPicture>().0) {
        let picture = paint_as_a_step(scope, time);
        note_failure(scope, picture)
            .into_iter()
            .for_each(|picture| hand_over(scope, picture, time));
    }
}

fn paint_as_a_step(scope: &mut Scope, time: Duration) -> Result<Picture, RenderError> {
    let span = scope.open_span(Kind::Rendering, || (Name::Plain("paint"), None));
    let picture = paint(scope, time);
    scope.agent.tracer.close(span);
    picture
}

pub(crate) fn paint(scope: &mut Scope, time: Duration) -> Result<Picture, RenderError> {
    paint_beyond(scope, time, Beyond::default())
}

pub(super) fn paint_beyond(
    scope: &mut Scope,
    time: Duration,
    beyond: Beyond,
) -> Result<Picture, RenderError> {
    await_sheet_resources(scope, time, Patience::Frame);
    update_style_sheets(scope);
    let (iframes, is_live) =
        (paint_iframes(scope, time, beyond.size)?, Tab::of(scope).has_screen());
    let picture =
        Rendering::of(scope).renderer.paint_around(&mut scope.dom_mut(), is_live, iframes, beyond);
    note_omissions(scope);
    picture
}

fn hand_over(scope: &Scope, mut picture: Picture, time: Duration) {
    let (tab, clock) = (Tab::of(scope), &scope.agent.clock);
    let run_time = clock.run_time(time);
    scope.agent.tracer.tell(Event::Painted(&picture));
    tab.recorder.borrow_mut().iter_mut().for_each(|record| record(run_time, picture.clone()));
    if let Some(screen) = &mut *tab.screen.borrow_mut() {
        let shown_moment = Instant::now().checked_sub(scope.now().saturating_sub(time));
        if let Some(time) = shown_moment.filter(|_| !clock.is_virtual()) {
            let Wheel { turns_queued, may_be_canceled } = *scope.shared();
            let turns_handled = tab.turns_received.get().saturating_sub(turns_queued);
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
    let tab = Tab::of(scope);
    let Some(screen) = &mut *tab.screen.borrow_mut() else { return };
    if !Navigable::of(scope).is_the_page() {
        return;
    }
    let (mut rendering, dom) = (Rendering::of(scope), scope.dom());
    if std::mem::take(&mut rendering.title_changed) {
        screen.set_title(&dom.title(scope.document()));
    }
    let document = tab.shown().focused().realm().and_then(|realm| realm.document());
    let takes_text = document
        .and_then(|document| dom.focused(document))
        .is_some_and(|field| dom.is_editable(field));
    if tab.takes_text.replace(takes_text) != takes_text {
        screen.set_takes_text(takes_text);
    }
}
