//! Borders and outlines.
//!
//! <https://drafts.csswg.org/css-backgrounds/#borders>

use style::properties::ComputedValues;
use style::values::computed::{BorderStyle, OutlineStyle};
use vello_cpu::kurbo::{BezPath, Cap, Insets, Line, Point, Shape, Stroke, Vec2};
use vello_cpu::peniko::{Color, Fill};

use super::pen::Pen;
use crate::css::colours::paint_colour;
use crate::matrix::corners;
use crate::outlines::{RoundedBox, polygon_path};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Side {
    pub(super) width: f64,
    style: BorderStyle,
    colour: Color,
}

/// Chromium's colour for a border in relief that is given none, such as an iframe's.
const RELIEF: Color = Color::from_rgb8(238, 238, 238);

fn has_relief(style: BorderStyle) -> bool {
    matches!(
        style,
        BorderStyle::Inset | BorderStyle::Outset | BorderStyle::Groove | BorderStyle::Ridge
    )
}

/// Clockwise from the top.
pub(super) fn sides_of(style: &ComputedValues) -> [Side; 4] {
    let (it, current) = (style.get_border(), style.clone_color());
    let all = [
        (&it.border_top_width, it.border_top_style, &it.border_top_color),
        (&it.border_right_width, it.border_right_style, &it.border_right_color),
        (&it.border_bottom_width, it.border_bottom_style, &it.border_bottom_color),
        (&it.border_left_width, it.border_left_style, &it.border_left_color),
    ];
    all.map(|(width, style, colour)| Side {
        width: if style.none_or_hidden() { 0.0 } else { width.0.to_f64_px() },
        style,
        colour: match colour.is_currentcolor() && has_relief(style) {
            true => RELIEF,
            false => paint_colour(colour, &current),
        },
    })
}

pub(super) fn widths(sides: &[Side; 4]) -> Insets {
    Insets::new(sides[3].width, sides[0].width, sides[1].width, sides[2].width)
}

pub(super) fn paint_outline(pen: &mut Pen, style: &ComputedValues, border_edge: RoundedBox) {
    let own = style.get_outline();
    let kind = match own.outline_style {
        OutlineStyle::Auto => BorderStyle::Solid,
        OutlineStyle::BorderStyle(kind) if kind.none_or_hidden() => return,
        OutlineStyle::BorderStyle(kind) => kind,
    };
    let (width, colour) =
        (own.outline_width.0.to_f64_px(), paint_colour(&own.outline_color, &style.clone_color()));
    let outer = border_edge.inset((-width - own.outline_offset.to_f64_px()).into());
    paint_border(pen, outer, [Side { width, style: kind, colour }; 4]);
}

pub(super) fn paint_border(pen: &mut Pen, outer: RoundedBox, sides: [Side; 4]) {
    let border = Border { outer, widths: widths(&sides) };
    // Sides that look alike are drawn together, so that no seam shows between them.
    let look = |index: usize| {
        let side = sides[index];
        let is_solid = matches!(side.style, BorderStyle::Solid | BorderStyle::Double);
        let is_lit = has_relief(side.style) && matches!(index, 0 | 3);
        (side.style, side.colour, is_lit, if is_solid { 0.0 } else { side.width })
    };
    let present = || (0..4).filter(|&index| sides[index].width > 0.0);
    for first in present().filter(|&it| sides[it].colour.components[3] > 0.0) {
        let alike: Vec<_> = present().filter(|&it| look(it) == look(first)).collect();
        if alike[0] != first {
            continue;
        }
        let wedges: BezPath = alike.iter().flat_map(|&index| border.wedge(index)).collect();
        match sides[first] {
            side if alike.len() == present().count() => border.draw(pen, side, &alike),
            Side { style: BorderStyle::Solid, colour, .. } if !outer.is_round() => {
                pen.fill(&wedges, colour)
            }
            side => pen.clipped(&wedges, Fill::NonZero, |pen| border.draw(pen, side, &alike)),
        }
    }
}

struct Border {
    outer: RoundedBox,
    widths: Insets,
}

/// As Chromium shades the sides of a raised or a sunken border.
fn darker(colour: Color) -> Color {
    let [red, green, blue, alpha] = colour.components;
    let brightest = red.max(green).max(blue);
    let share = ((brightest - 0.33) / brightest).max(0.0);
    Color::new([red * share, green * share, blue * share, alpha])
}

impl Border {
    /// The edge that is this share of the way in.
    fn edge(&self, share: f64) -> RoundedBox {
        self.outer.inset(self.widths * share)
    }

    /// What belongs to one side, with its halves of the corners.
    fn wedge(&self, side: usize) -> BezPath {
        let inner = self.edge(1.0);
        let (outside, inside) = (corners(self.outer.rect), corners(inner.rect));
        if !self.outer.is_round() {
            let next = (side + 1) % 4;
            return polygon_path([outside[side], outside[next], inside[next], inside[side]]);
        }
        // The line between two sides goes on past the curve of the inner edge.
        let past_curve = |index: usize| {
            let (way, room) = (inside[index] - outside[index], inner.rect.size() / 2.0);
            let steps = (room.width / way.x.abs()).min(room.height / way.y.abs());
            inside[index] + if steps.is_finite() { way * steps } else { Vec2::ZERO }
        };
        let next = (side + 1) % 4;
        polygon_path([
            outside[side],
            outside[next],
            past_curve(next),
            inner.rect.center(),
            past_curve(side),
        ])
    }

    /// Draws in one side's style at least the sides that are given.
    fn draw(&self, pen: &mut Pen, Side { width, style, colour }: Side, sides: &[usize]) {
        let is_lit = matches!(sides[0], 0 | 3);
        let shade = |is_dark: bool| if is_dark { darker(colour) } else { colour };
        let bands = match style {
            BorderStyle::Dashed | BorderStyle::Dotted => {
                return self.draw_dashes(pen, Side { width, style, colour }, sides);
            }
            BorderStyle::Double if width >= 3.0 => {
                vec![(0.0, 1.0 / 3.0, colour), (2.0 / 3.0, 1.0, colour)]
            }
            BorderStyle::Inset => vec![(0.0, 1.0, shade(is_lit))],
            BorderStyle::Outset => vec![(0.0, 1.0, shade(!is_lit))],
            BorderStyle::Groove => vec![(0.0, 0.5, shade(is_lit)), (0.5, 1.0, shade(!is_lit))],
            BorderStyle::Ridge => vec![(0.0, 0.5, shade(!is_lit)), (0.5, 1.0, shade(is_lit))],
            _ => vec![(0.0, 1.0, colour)],
        };
        bands
            .into_iter()
            .for_each(|(from, to, colour)| pen.fill_ring(&self.edge(from), &self.edge(to), colour));
    }

    fn draw_dashes(&self, pen: &mut Pen, Side { width, style, colour }: Side, sides: &[usize]) {
        let has_dots = style == BorderStyle::Dotted && width > 3.0;
        let (dash, gap) = match style {
            BorderStyle::Dotted => (width, width),
            _ if width < 3.0 => (3.0 * width, 2.0 * width),
            _ => (2.0 * width, width),
        };
        // The gaps are stretched, so that a whole number of dashes fits.
        let mut stroke = |path: BezPath, length: f64| {
            let step = length / (length / (dash + gap)).round().max(1.0);
            let (dash, cap) =
                if has_dots { (1e-3, Cap::Round) } else { (dash.min(step), Cap::Butt) };
            pen.stroke(
                &path,
                &Stroke::new(width).with_caps(cap).with_dashes(0.0, [dash, step - dash]),
                colour,
            );
        };
        let middle = self.edge(0.5);
        if self.outer.is_round() {
            return stroke(middle.path(), middle.path().perimeter(0.1));
        }
        for &side in sides {
            let [from, to]: [Point; 2] = [side, (side + 1) % 4].map(|it| corners(middle.rect)[it]);
            let beyond = if has_dots { 0.01 } else { width / 2.0 };
            let way = (to - from).normalize();
            let line = Line::new(from - way * beyond, to + way * beyond);
            if line.is_finite() {
                stroke(line.to_path(0.0), line.length() - if has_dots { 0.02 } else { dash });
            }
        }
    }
}
