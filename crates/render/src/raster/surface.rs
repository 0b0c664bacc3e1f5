//! A rectangle of premultiplied pixels.

use vello_cpu::kurbo::Rect;

pub(crate) type Pixel = [u8; 4];

#[derive(Clone)]
pub(crate) struct Surface {
    /// It lies on whole pixels.
    pub(crate) area: Rect,
    pub(crate) rgba: Vec<u8>,
}

impl Surface {
    pub(crate) fn clear(area: Rect) -> Self {
        Self { area, rgba: vec![0; 4 * area.area() as usize] }
    }

    pub(crate) fn white(area: Rect) -> Self {
        Self { area, rgba: vec![u8::MAX; 4 * area.area() as usize] }
    }

    pub(crate) fn width(&self) -> usize {
        self.area.width() as usize
    }

    pub(crate) fn height(&self) -> usize {
        self.area.height() as usize
    }

    pub(crate) fn pixels(&self) -> &[Pixel] {
        self.rgba.as_chunks().0
    }

    pub(crate) fn pixels_mut(&mut self) -> &mut [Pixel] {
        self.rgba.as_chunks_mut().0
    }

    fn index(&self, x: i64, y: i64) -> usize {
        (y - self.area.y0 as i64) as usize * self.width() + (x - self.area.x0 as i64) as usize
    }

    /// From a pixel of its area to the end of the surface.
    pub(crate) fn starting_at(&mut self, x: i64, y: i64) -> &mut [Pixel] {
        let start = self.index(x, y);
        &mut self.pixels_mut()[start..]
    }

    /// Takes a part of its area.
    pub(crate) fn copy_of(&self, area: Rect) -> Self {
        if area.is_zero_area() {
            return Self::clear(Rect::ZERO);
        }
        let rows = (area.y0 as i64..area.y1 as i64).map(|y| self.index(area.x0 as i64, y));
        let rows = rows.map(|start| self.pixels()[start..][..area.width() as usize].as_flattened());
        Self { area, rgba: rows.collect::<Vec<_>>().concat() }
    }
}

const PAIR: u32 = 0x00ff_00ff;

/// Two channels at a time, rounded as Vello rounds.
#[inline]
pub(crate) fn scaled(pixel: Pixel, share: u8) -> Pixel {
    let whole = u32::from_le_bytes(pixel);
    let scale = |pair: u32| (((pair & PAIR) * u32::from(share) + PAIR) >> 8) & PAIR;
    (scale(whole) | (scale(whole >> 8) << 8)).to_le_bytes()
}

#[inline]
pub(crate) fn over(top: Pixel, bottom: Pixel) -> Pixel {
    let below = u32::from_le_bytes(scaled(bottom, u8::MAX - top[3]));
    u32::from_le_bytes(top).wrapping_add(below).to_le_bytes()
}

/// `share` is of 256.
#[inline]
pub(crate) fn between(from: Pixel, to: Pixel, share: u32) -> Pixel {
    let [from, to] = [from, to].map(u32::from_le_bytes);
    let mix = |from: u32, to: u32| {
        (((from & PAIR) * (256 - share) + (to & PAIR) * share + 0x0080_0080) >> 8) & PAIR
    };
    (mix(from, to) | (mix(from >> 8, to >> 8) << 8)).to_le_bytes()
}
