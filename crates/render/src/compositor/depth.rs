//! Puts planes in order from the back, and cuts those that pass through each other.
//!
//! <https://drafts.csswg.org/css-transforms-2/#3d-rendering-contexts>

use vello_cpu::kurbo::Point;

use crate::matrix::{Slope, bounds_of};

/// In CSS pixels. Planes that are nearer to each other are painted in the order of the document.
pub(crate) const SAME_DEPTH: f64 = 0.01;
/// After so many cuts the rest are ordered by their middles.
const MOST_CUTS: usize = 4096;

/// Part of a plane, as it is seen.
pub(super) struct Piece {
    /// The plane's place in the order of the document.
    pub(super) index: usize,
    pub(super) polygon: Vec<Point>,
    pub(super) nearness: Slope,
    /// Where it has been cut.
    pub(super) sides: Vec<Slope>,
}

enum Work {
    Sort(Vec<Piece>),
    Emit(Vec<Piece>),
}

/// Takes them in the order of the document. It makes a binary space partition.
pub(super) fn from_the_back(pieces: Vec<Piece>) -> Vec<Piece> {
    let (mut work, mut sorted, mut cuts) = (vec![Work::Sort(pieces)], Vec::new(), 0);
    while let Some(next) = work.pop() {
        let pieces = match next {
            Work::Sort(pieces) if pieces.len() > 1 => pieces,
            Work::Sort(pieces) | Work::Emit(pieces) => {
                sorted.extend(pieces);
                continue;
            }
        };
        let (middle, divider) = (pieces.len() / 2, pieces[pieces.len() / 2].nearness);
        let [mut behind, mut level, mut before] = [const { Vec::new() }; 3];
        for (place, piece) in pieces.into_iter().enumerate() {
            let lead = piece.nearness.minus(divider);
            let leads = || piece.polygon.iter().map(|&point| lead.at(point));
            match (leads().any(|it| it < -SAME_DEPTH), leads().any(|it| it > SAME_DEPTH)) {
                _ if place == middle => level.push(piece),
                (false, false) => level.push(piece),
                (true, true) if cuts < MOST_CUTS => {
                    cuts += 1;
                    behind.push(piece.part(divider.minus(piece.nearness)));
                    before.push(piece.part(lead));
                }
                (true, true) if lead.at(bounds_of(&piece.polygon).center()) < 0.0 => {
                    behind.push(piece)
                }
                (true, false) => behind.push(piece),
                (_, true) => before.push(piece),
            }
        }
        work.extend([Work::Sort(before), Work::Emit(level), Work::Sort(behind)]);
    }
    sorted
}

impl Piece {
    fn part(&self, side: Slope) -> Self {
        let sides = self.sides.iter().copied().chain([side]).collect();
        Self { polygon: side.part_above(0.0, &self.polygon), sides, ..*self }
    }
}
