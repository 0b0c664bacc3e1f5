//! What a box's style says of its place in three dimensions.
//!
//! <https://drafts.csswg.org/css-transforms-2/>

use blitz_dom::Node;
use euclid::default::Transform3D;
use style::computed_values::backface_visibility::T as BackfaceVisibility;
use style::computed_values::isolation::T as Isolation;
use style::computed_values::mix_blend_mode::T as MixBlendMode;
use style::properties::ComputedValues;
use style::values::computed::basic_shape::ClipPath;
use style::values::computed::{
    Angle, Contain, Length, Overflow, Perspective, Rotate, Scale, Transform, TransformOperation,
    TransformStyle, Translate,
};
use style::values::generics::transform::ToMatrix;
use style::values::specified::box_::WillChangeBits;
use vello_cpu::kurbo::{Point, Rect};

use crate::boxes::{self, resolve};
use crate::matrix::Matrix;
use crate::outlines::has_mask;

/// The properties that make up a box's transform. This is plain data.
#[derive(Clone)]
pub(crate) struct Transforms {
    pub(crate) translate: Translate,
    pub(crate) rotate: Rotate,
    pub(crate) scale: Scale,
    pub(crate) transform: Transform,
    origin: (Point, f64),
    /// What percentages are of.
    reference: Rect,
}

impl Transforms {
    pub(crate) fn new(style: &ComputedValues, reference: Rect) -> Self {
        let own = style.get_box();
        let origin = reference.origin()
            + (
                resolve(&own.transform_origin.horizontal, reference.width()),
                resolve(&own.transform_origin.vertical, reference.height()),
            );
        Self {
            translate: own.translate.clone(),
            rotate: own.rotate,
            scale: own.scale,
            transform: own.transform.clone(),
            origin: (origin, own.transform_origin.depth.px().into()),
            reference,
        }
    }

    /// <https://drafts.csswg.org/css-transforms-2/#ctm>
    pub(crate) fn matrix(&self) -> Matrix {
        let [width, height] =
            [self.reference.width(), self.reference.height()].map(|it| Length::new(it as f32));
        let reference = euclid::rect(Length::new(0.0), Length::new(0.0), width, height);
        let translate = match &self.translate {
            Translate::None => None,
            Translate::Translate(x, y, z) => {
                Some(TransformOperation::Translate3D(x.clone(), y.clone(), *z))
            }
        };
        let rotate = match self.rotate {
            Rotate::None => None,
            Rotate::Rotate(angle) => Some(TransformOperation::Rotate(angle)),
            Rotate::Rotate3D(x, y, z, angle) => Some(TransformOperation::Rotate3D(x, y, z, angle)),
        };
        let scale = match self.scale {
            Scale::None => None,
            Scale::Scale(x, y, z) => Some(TransformOperation::Scale3D(x, y, z)),
        };
        let steps = translate.iter().chain(&rotate).chain(&scale).chain(self.transform.0.iter());
        let matrices = steps.filter_map(|step| step.to_3d_matrix(Some(&reference)).ok());
        self.about_origin(matrices.fold(Matrix::default(), |outer, inner| outer * Matrix(inner)))
    }

    pub(crate) fn about_origin(&self, matrix: Matrix) -> Matrix {
        matrix.about(self.origin.0, self.origin.1)
    }
}

pub(crate) fn has_transform(style: &ComputedValues) -> bool {
    let own = style.get_box();
    !own.transform.0.is_empty()
        || own.translate != Translate::None
        || own.rotate != Rotate::None
        || own.scale != Scale::None
}

/// A quick test, which may err only towards yes.
pub(crate) fn may_leave_the_plane(style: &ComputedValues) -> bool {
    use style::values::generics::transform::GenericTransformOperation as Step;
    let own = style.get_box();
    let is_flat = |step: &TransformOperation| {
        matches!(
            step,
            Step::Matrix(_)
                | Step::Skew(..)
                | Step::SkewX(_)
                | Step::SkewY(_)
                | Step::Translate(..)
                | Step::TranslateX(_)
                | Step::TranslateY(_)
                | Step::Scale(..)
                | Step::ScaleX(_)
                | Step::ScaleY(_)
                | Step::Rotate(_)
        )
    };
    !own.transform.0.iter().all(is_flat)
        || matches!(&own.translate, Translate::Translate(_, _, z) if z.px() != 0.0)
        || matches!(own.rotate, Rotate::Rotate3D(.., angle) if angle != Angle::from_degrees(0.0))
        || matches!(own.scale, Scale::Scale(_, _, z) if z != 1.0)
}

/// What it applies to its children.
///
/// <https://drafts.csswg.org/css-transforms-2/#perspective-matrix-computation>
pub(crate) fn perspective(node: &Node) -> Option<Matrix> {
    let style = node.primary_styles()?;
    let own = style.get_box();
    let Perspective::Length(distance) = own.perspective else { return None };
    let size = boxes::border_box(node).size();
    let origin = Point::new(
        resolve(&own.perspective_origin.horizontal, size.width),
        resolve(&own.perspective_origin.vertical, size.height),
    );
    Some(Matrix(Transform3D::perspective(f64::from(distance.0.px()).max(1.0))).about(origin, 0.0))
}

/// Whether its children are in the same three-dimensional space as it is.
///
/// <https://drafts.csswg.org/css-transforms-2/#grouping-property-values>
pub(crate) fn preserves_3d(node: &Node) -> bool {
    let is_grouped = |style: &ComputedValues| {
        let (own, effects) = (style.get_box(), style.get_effects());
        [own.overflow_x, own.overflow_y] != [Overflow::Visible; 2]
            && !boxes::gives_overflow_to_viewport(node)
            || effects.opacity < 1.0
            || own.will_change.bits.contains(WillChangeBits::OPACITY)
            || !effects.filter.0.is_empty()
            || !effects.backdrop_filter.0.is_empty()
            || effects.mix_blend_mode != MixBlendMode::Normal
            || own.isolation == Isolation::Isolate
            || own.contain.contains(Contain::PAINT)
            || !matches!(style.get_svg().clip_path, ClipPath::None)
            || has_mask(style)
    };
    node.primary_styles().is_some_and(|style| {
        style.get_box().transform_style == TransformStyle::Preserve3d && !is_grouped(&style)
    })
}

/// The element whose perspective and whose three-dimensional space apply to the box: its parent, if
/// that contains it. Anonymous boxes do not count.
pub(crate) fn parent_in_3d(node: &Node) -> Option<&Node> {
    let mut containers =
        std::iter::successors(boxes::containing_block(node), |it| boxes::containing_block(it));
    let container = containers.find(|it| !boxes::is_anonymous_block(it))?;
    let mut parents = boxes::inclusive_ancestors(node).skip(1);
    let parent = parents.find(|it| !boxes::is_boxless(it))?;
    (parent.id == container.id).then_some(parent)
}

/// Whether it is not shown when it has its back to the viewer. One that is painted on its parent's
/// plane turns with that.
pub(crate) fn hides_its_back(node: &Node) -> bool {
    node.primary_styles().is_some_and(|style| {
        style.get_box().backface_visibility == BackfaceVisibility::Hidden
            && (has_transform(&style) || parent_in_3d(node).is_some_and(preserves_3d))
    })
}
