//! Gathers commands into as few layers as will do. An effect that stands still becomes part of the
//! commands, if they are all in one layer.

use anyrender::recording::{ClipCommand, LayerCommand, RenderCommand};
use vello_cpu::kurbo::{Affine, Shape};
use vello_cpu::peniko::{BlendMode, Compose, Fill};

use crate::compositor::picture::{
    Clip, ClipId, Content, Effects, Group, Item, Layer, Opacity, SpaceId,
};
use crate::raster::scene;

/// A layer that can still be added to.
struct Draft {
    key: u64,
    space: SpaceId,
    /// The innermost of the clips that are in another space, and so are left to the compositor.
    outer_clip: Option<ClipId>,
    /// Each with its innermost clip.
    runs: Vec<(Option<ClipId>, Vec<RenderCommand>)>,
}

/// What has been painted in one stacking context.
#[derive(Default)]
pub(super) struct Stack {
    items: Vec<Item>,
    draft: Option<Draft>,
    /// Whether its items are planes of a 3D rendering context.
    pub(super) has_depth: bool,
    has_blending: bool,
}

fn chain(clips: &[Clip], innermost: Option<ClipId>) -> impl Iterator<Item = ClipId> {
    std::iter::successors(innermost, |id| clips[id.0].parent)
}

fn clip_command(clip: &Clip) -> RenderCommand {
    let (clip, fill) = (clip.outline.0.clone(), clip.outline.1);
    RenderCommand::PushClipLayer(ClipCommand { fill, transform: Affine::IDENTITY, clip })
}

/// The commands as one, to be blended with what is below.
pub(super) fn in_layer(
    commands: Vec<RenderCommand>,
    blend: impl Into<BlendMode>,
    alpha: f32,
    area: Option<vello_cpu::kurbo::Rect>,
) -> Vec<RenderCommand> {
    let Some(area) = area.or_else(|| scene::bounds(&commands)) else { return Vec::new() };
    let layer = LayerCommand {
        fill: Fill::NonZero,
        blend: blend.into(),
        alpha,
        transform: Affine::IDENTITY,
        clip: area.inset(1.0).to_path(0.0),
        filter: None,
        backdrop_filter: None,
    };
    [RenderCommand::PushLayer(layer)]
        .into_iter()
        .chain(commands)
        .chain([RenderCommand::PopLayer])
        .collect()
}

/// What the commands draw, where the mask's are opaque.
pub(super) fn masked(
    mut commands: Vec<RenderCommand>,
    mask: Vec<RenderCommand>,
) -> Vec<RenderCommand> {
    let area = scene::bounds(&commands);
    commands.extend(in_layer(mask, Compose::DestIn, 1.0, area));
    in_layer(commands, Compose::SrcOver, 1.0, area)
}

/// Commands are large, so a first run is not copied.
fn move_to_end(commands: &mut Vec<RenderCommand>, all: &mut Vec<RenderCommand>) {
    if all.is_empty() { std::mem::swap(all, commands) } else { all.append(commands) }
}

impl Draft {
    /// With the clips that lie within `outer`.
    fn into_commands(self, clips: &[Clip], outer: Option<ClipId>) -> Vec<RenderCommand> {
        let (mut all, mut open) = (Vec::new(), Vec::new());
        for (clip, mut commands) in self.runs {
            let mut wanted: Vec<_> =
                chain(clips, clip).take_while(|&it| Some(it) != outer).collect();
            wanted.reverse();
            let kept = open.iter().zip(&wanted).take_while(|(old, new)| old == new).count();
            all.extend((kept..open.len()).map(|_| RenderCommand::PopLayer));
            all.extend(wanted[kept..].iter().map(|id| clip_command(&clips[id.0])));
            move_to_end(&mut commands, &mut all);
            open = wanted;
        }
        all.extend(open.iter().map(|_| RenderCommand::PopLayer));
        all
    }

    fn into_layer(self, clips: &[Clip]) -> Layer {
        let Self { key, space, outer_clip: clip, .. } = self;
        let content = Content::Commands(self.into_commands(clips, clip).into());
        Layer { key, space, clip, content, filters: Vec::new() }
    }

    /// The innermost that applies to all of it.
    fn shared_clip(&self, clips: &[Clip]) -> Option<ClipId> {
        let applies =
            |id: &ClipId| self.runs.iter().all(|run| chain(clips, run.0).any(|it| it == *id));
        chain(clips, self.runs.first()?.0).find(applies)
    }
}

impl Stack {
    pub(super) fn new(has_depth: bool) -> Self {
        Self { has_depth, ..Self::default() }
    }

    /// The commands are in `space`. `key` is that of the box that they are for.
    pub(super) fn add_commands(
        &mut self,
        clips: &[Clip],
        (key, space, clip): (u64, SpaceId, Option<ClipId>),
        commands: &mut Vec<RenderCommand>,
    ) {
        if commands.is_empty() {
            return;
        }
        let outer_clip = chain(clips, clip).find(|id| clips[id.0].space != space);
        if self.draft.as_ref().is_some_and(|it| (it.space, it.outer_clip) != (space, outer_clip)) {
            self.end_layer(clips);
        }
        let draft = self.draft.get_or_insert(Draft { key, space, outer_clip, runs: Vec::new() });
        match draft.runs.last_mut().filter(|run| run.0 == clip) {
            Some(run) => run.1.append(commands),
            None => draft.runs.push((clip, std::mem::take(commands))),
        }
    }

    pub(super) fn add_item(&mut self, clips: &[Clip], item: Item) {
        self.end_layer(clips);
        self.items.push(item);
    }

    fn end_layer(&mut self, clips: &[Clip]) {
        self.items.extend(self.draft.take().map(|draft| Item::Layer(draft.into_layer(clips))));
    }

    pub(super) fn into_items(mut self, clips: &[Clip]) -> Vec<Item> {
        self.end_layer(clips);
        self.items
    }

    fn append(&mut self, clips: &[Clip], inner: Self) {
        self.has_blending |= inner.has_blending;
        inner.items.into_iter().for_each(|item| self.add_item(clips, item));
        if let Some(Draft { key, space, runs, .. }) = inner.draft {
            runs.into_iter()
                .for_each(|(clip, mut it)| self.add_commands(clips, (key, space, clip), &mut it));
        }
    }

    /// Takes in a stacking context whose box is in `space`.
    pub(super) fn add_group(
        &mut self,
        clips: &[Clip],
        mut inner: Self,
        space: SpaceId,
        mut effects: Effects,
    ) {
        if inner.has_depth && self.has_depth {
            return self.append(clips, inner);
        }
        self.has_blending |= effects.blend.is_some();
        effects.is_isolated = std::mem::take(&mut inner.has_blending);
        let is_one_layer =
            inner.items.is_empty() && inner.draft.as_ref().is_none_or(|it| it.space == space);
        effects.sorts_by_depth = inner.has_depth && !is_one_layer;
        let is_for_compositor = effects.sorts_by_depth
            || effects.is_isolated
            || effects.backdrop.is_some()
            || effects.blend.is_some()
            || matches!(effects.opacity, Some(Opacity::Animated(_)));
        let has_no_effect = !is_for_compositor
            && effects.filters.is_empty()
            && effects.clip.is_none()
            && effects.mask.is_none()
            && effects.opacity.is_none();
        // In a 3D rendering context, it has to be one plane.
        if has_no_effect && (is_one_layer || !self.has_depth) {
            return self.append(clips, inner);
        }
        if is_one_layer
            && !is_for_compositor
            && effects.filters.is_empty()
            && effects.clip.is_none()
        {
            return inner
                .draft
                .into_iter()
                .for_each(|draft| self.add_faded(clips, draft, effects.mask.take(), &effects));
        }
        let mut items = inner.into_items(clips);
        if let [Item::Layer(only)] = &mut items[..]
            && only.space == space
            && only.clip.is_none()
            && only.filters.is_empty()
            && effects.backdrop.is_none()
            && !matches!(only.content, Content::Canvas { .. })
        {
            // They are then kept with its pixels.
            only.filters = std::mem::take(&mut effects.filters);
        }
        self.add_item(clips, Item::Group(Box::new(Group { space, items, effects })));
    }

    fn add_faded(&mut self, clips: &[Clip], draft: Draft, mask: Option<Layer>, effects: &Effects) {
        let (key, space, shared) = (draft.key, draft.space, draft.shared_clip(clips));
        let mut commands = draft.into_commands(clips, shared);
        if let Some(Content::Commands(mask)) = mask.map(|it| it.content) {
            commands = masked(commands, mask.to_vec());
        }
        if let Some(Opacity::Still(alpha)) = effects.opacity {
            commands = in_layer(commands, Compose::SrcOver, alpha, None);
        }
        self.add_commands(clips, (key, space, shared), &mut commands);
    }
}
