//! Tells an image that moves, of which only the first frame is shown, from a still one.

/// Whether a GIF, a PNG or a WebP has more than one frame.
pub fn is_animated_image(bytes: &[u8]) -> bool {
    let find = |chunk: &[u8]| bytes.windows(chunk.len()).position(|it| it == chunk);
    match bytes {
        [b'G', b'I', b'F', _, _, _, _, _, _, _, flags, _, _, rest @ ..] => {
            let second = rest
                .get(palette_length(*flags)..)
                .and_then(after_gif_frame)
                .and_then(after_gif_frame);
            second.is_some()
        }
        [0x89, b'P', b'N', b'G', ..] => {
            find(b"IDAT").is_some_and(|data| bytes[..data].windows(4).any(|it| it == b"acTL"))
        }
        [b'R', b'I', b'F', b'F', ..] => {
            bytes.get(12..21).is_some_and(|it| it.starts_with(b"VP8X") && it[8] & 2 != 0)
        }
        _ => false,
    }
}

fn palette_length(flags: u8) -> usize {
    if flags & 0x80 == 0 { 0 } else { 3 << ((flags & 7) + 1) }
}

/// Passes over any extensions and one image.
fn after_gif_frame(mut bytes: &[u8]) -> Option<&[u8]> {
    loop {
        let (header, is_image) = match bytes.first()? {
            b'!' => (2, false),
            b',' => (11 + palette_length(*bytes.get(9)?), true),
            _ => return None,
        };
        bytes = bytes.get(header..)?;
        while let length @ 1.. = usize::from(*bytes.first()?) {
            bytes = bytes.get(length + 1..)?;
        }
        bytes = &bytes[1..];
        if is_image {
            return Some(bytes);
        }
    }
}
