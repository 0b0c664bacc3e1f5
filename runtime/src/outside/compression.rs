//! One zlib stream, which is worked a step at a time, as Node works it.

use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Inflate, InflateError, InflateFlush, Status};

/// zlib's numbers.
const FINISH: i32 = 4;
const BUF_ERROR: i32 = -5;
const GZIP_MAGIC: u8 = 0x1f;

enum Direction {
    Deflate(Deflate),
    /// With the window bits.
    Inflate(Inflate, i32),
}

pub(crate) struct Codec {
    direction: Direction,
    input: Vec<u8>,
    consumed: usize,
    /// Whether another member of a gzip file may follow the end of the stream.
    is_gzip: Option<bool>,
}

pub(crate) struct Step {
    pub(crate) output: Vec<u8>,
    pub(crate) input_left: usize,
    /// zlib's number and message.
    pub(crate) failure: Option<(i32, &'static str)>,
}

fn inflater(window_bits: i32) -> Inflate {
    Inflate::new(window_bits >= 0, window_bits.unsigned_abs() as u8)
}

impl Codec {
    /// The window bits say which header there is, as they do to zlib. `None` if a setting is out of range.
    pub(crate) fn deflating([window_bits, level, mem_level, strategy]: [i32; 4]) -> Option<Self> {
        let is_valid = matches!(window_bits, -15..=-9 | 8..=15 | 25..=31)
            && (-1..=9).contains(&level)
            && (1..=9).contains(&mem_level);
        let strategy = strategy.try_into().ok().filter(|_| is_valid)?;
        let config =
            DeflateConfig { level, window_bits, mem_level, strategy, ..DeflateConfig::default() };
        Some(Self::new(Direction::Deflate(Deflate::new_with_config(config))))
    }

    pub(crate) fn inflating(window_bits: i32) -> Option<Self> {
        matches!(window_bits, -15..=-8 | 8..=15 | 24..=31 | 40..=47)
            .then(|| Self::new(Direction::Inflate(inflater(window_bits), window_bits)))
    }

    fn new(direction: Direction) -> Self {
        Self { direction, input: Vec::new(), consumed: 0, is_gzip: None }
    }

    pub(crate) fn is_deflating(&self) -> bool {
        matches!(self.direction, Direction::Deflate(_))
    }

    /// Gives at most `room` bytes. With no `input`, it goes on with the last.
    pub(crate) fn step(&mut self, input: Option<Vec<u8>>, flush: i32, room: usize) -> Step {
        if let Some(input) = input {
            self.is_gzip = self.is_gzip.or(input.first().map(|&byte| byte == GZIP_MAGIC));
            (self.input, self.consumed) = (input, 0);
        }
        let (mut output, mut produced) = (vec![0; room], 0);
        let failure = loop {
            match self.convert(&mut output, &mut produced, flush) {
                Ok(Status::StreamEnd) if self.begin_next_member() => {}
                Ok(Status::Ok | Status::BufError) if flush == FINISH && produced < room => {
                    break Some((BUF_ERROR, "unexpected end of file"));
                }
                outcome => break outcome.err(),
            }
        };
        output.truncate(produced);
        Step { output, input_left: self.input.len() - self.consumed, failure }
    }

    /// Zeros after a member are padding.
    fn begin_next_member(&mut self) -> bool {
        let has_more = self.input.get(self.consumed).is_some_and(|&byte| byte != 0);
        match &mut self.direction {
            Direction::Inflate(stream, bits @ 24..) if has_more && self.is_gzip == Some(true) => {
                *stream = inflater(*bits);
                true
            }
            _ => false,
        }
    }

    fn convert(
        &mut self,
        output: &mut [u8],
        produced: &mut usize,
        flush: i32,
    ) -> Result<Status, (i32, &'static str)> {
        let totals = |direction: &Direction| match direction {
            Direction::Deflate(stream) => (stream.total_in(), stream.total_out()),
            Direction::Inflate(stream, _) => (stream.total_in(), stream.total_out()),
        };
        let (input, output) = (&self.input[self.consumed..], &mut output[*produced..]);
        let before = totals(&self.direction);
        let status = match &mut self.direction {
            Direction::Deflate(stream) => {
                let status = stream.compress(
                    input,
                    output,
                    flush.try_into().unwrap_or(DeflateFlush::NoFlush),
                );
                status.map_err(|error| (error as i32, error.as_str()))
            }
            Direction::Inflate(stream, _) => stream
                .decompress(input, output, InflateFlush::NoFlush)
                .map_err(|error| match error {
                    InflateError::NeedDict { .. } => (2, "Missing dictionary"),
                    _ => (-3, stream.error_message().unwrap_or(error.as_str())),
                }),
        };
        let after = totals(&self.direction);
        self.consumed += (after.0 - before.0) as usize;
        *produced += (after.1 - before.1) as usize;
        status
    }
}
