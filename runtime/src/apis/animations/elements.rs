//! <https://drafts.csswg.org/web-animations-1/#the-animatable-interface-mixin>

use jsloop_dom::Dom;
use jsloop_render::animations::{Animation, Pseudo, Target};

use super::animation::{new_animation, object_for};
use super::effect::EffectOptions;
use super::objects::change;
use super::timeline::{default_timeline, nullable_timeline};
use crate::html::rendering::animation_events::{
    advance_timelines_for_task, animations, style_for_animations,
};
use crate::realm::webidl::{Call, Outcome};

pub(super) fn animate(c: &mut Call) -> Outcome {
    let element = c.node()?;
    let (options, members) = EffectOptions::read(c, 1, "KeyframeAnimationOptions")?;
    let (mut id, mut timeline) = (None, None);
    if let Some(members) = members {
        id = members.read(c, "id", |it, c| it.value.to_string(c.js))?;
        timeline = members.read(c, "timeline", nullable_timeline)?;
    }
    let effect = options.make_effect(c, Some(element), 0)?;
    let document = c.dom()[element].document;
    let timeline = timeline.unwrap_or_else(|| Some(default_timeline(c, document)));
    let object = new_animation(c, effect, timeline);
    object.state_mut().id = id.unwrap_or_default();
    // Only one that runs backwards can refuse to play.
    _ = change(c, &object, Animation::play);
    Ok(object.value())
}

fn relevant_animations(c: &mut Call, is_wanted: impl Fn(&Dom, Target) -> bool) -> Outcome {
    advance_timelines_for_task(c);
    style_for_animations(c);
    let found = {
        let dom = c.dom();
        animations(c).relevant(&dom, |target| is_wanted(&dom, target))
    };
    let objects: Vec<_> = found.iter().map(|it| object_for(c, it).object()).collect();
    c.ret(objects)
}

pub(super) fn animations_of_element(c: &mut Call) -> Outcome {
    let (element, is_subtree) = (c.node()?, c.dictionary(0)?.flag(c, "subtree")?);
    relevant_animations(c, |dom, target| match is_subtree {
        true => dom.contains(element, target.element),
        false => target == Target { element, pseudo: Pseudo::None },
    })
}

/// Of a document or a shadow root.
pub(super) fn animations_in_tree(c: &mut Call) -> Outcome {
    let root = c.node()?;
    relevant_animations(c, |dom, target| {
        dom.is_in_page(target.element) && dom.root(target.element) == root
    })
}
