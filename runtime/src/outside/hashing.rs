//! The hash functions of Node's `crypto`, and the keys that are derived with them.

use std::io;
use std::time::Duration;

use hmac::SimpleHmac;
use hmac::digest::core_api::BlockSizeUser;
use hmac::digest::{Digest, FixedOutput, KeyInit, Update};

/// A hash or an HMAC that has been fed some bytes.
pub(crate) trait Hasher {
    fn feed(&mut self, bytes: &[u8]);
    fn result(&self) -> Vec<u8>;
    fn copy(&self) -> Box<dyn Hasher>;
}

impl<T: Update + FixedOutput + Clone + 'static> Hasher for T {
    fn feed(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn result(&self) -> Vec<u8> {
        self.clone().finalize_fixed().to_vec()
    }

    fn copy(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }
}

/// Takes a password, a salt, a number of iterations and the room for the key.
type Pbkdf2 = fn(&[u8], &[u8], u32, &mut [u8]);

pub(crate) struct Algorithm {
    pub(crate) name: &'static str,
    size: fn() -> usize,
    /// What an iteration of PBKDF2 takes on the virtual clock. It is about what it takes Node.
    iteration: Duration,
    /// With a key, it makes an HMAC.
    pub(crate) hasher: fn(Option<&[u8]>) -> Box<dyn Hasher>,
    pub(crate) pbkdf2: Pbkdf2,
}

fn hasher<D>(key: Option<&[u8]>) -> Box<dyn Hasher>
where
    D: Digest + Update + FixedOutput + BlockSizeUser + Clone + 'static,
{
    match key.map(<SimpleHmac<D> as KeyInit>::new_from_slice) {
        Some(hmac) => Box::new(hmac.expect("an HMAC takes a key of any length")),
        None => Box::new(<D as Digest>::new()),
    }
}

macro_rules! algorithm {
    ($name:literal, $digest:ty, $nanoseconds:literal) => {
        Algorithm {
            name: $name,
            size: <$digest as Digest>::output_size,
            iteration: Duration::from_nanos($nanoseconds),
            hasher: hasher::<$digest>,
            pbkdf2: pbkdf2::pbkdf2_hmac::<$digest>,
        }
    };
}

pub(crate) static ALGORITHMS: &[Algorithm] = &[
    algorithm!("md5", md5::Md5, 500),
    algorithm!("sha1", sha1::Sha1, 400),
    algorithm!("sha224", sha2::Sha224, 400),
    algorithm!("sha256", sha2::Sha256, 400),
    algorithm!("sha3-256", sha3::Sha3_256, 1500),
    algorithm!("sha3-384", sha3::Sha3_384, 1500),
    algorithm!("sha3-512", sha3::Sha3_512, 1500),
    algorithm!("sha384", sha2::Sha384, 1000),
    algorithm!("sha512", sha2::Sha512, 1000),
    algorithm!("sha512-256", sha2::Sha512_256, 1000),
];

impl Algorithm {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        ALGORITHMS.iter().find(|it| it.name == name)
    }

    pub(crate) fn time_of_pbkdf2(&self, iterations: u32, length: usize) -> Duration {
        let blocks = length.div_ceil((self.size)()) as u32;
        self.iteration.saturating_mul(iterations).saturating_mul(blocks)
    }
}

/// The cost, the block size and the parallelization: <https://www.rfc-editor.org/rfc/rfc7914#section-2>
#[derive(Clone, Copy)]
pub(crate) struct Scrypt(pub(crate) [u32; 3]);

impl Scrypt {
    /// On the virtual clock, as [`Algorithm::iteration`].
    pub(crate) fn time(self) -> Duration {
        self.0.into_iter().fold(Duration::from_nanos(400), Duration::saturating_mul)
    }

    pub(crate) fn derive(self, password: &[u8], salt: &[u8], key: &mut [u8]) -> io::Result<()> {
        let Self([cost, block_size, parallelization]) = self;
        let length = scrypt::Params::RECOMMENDED_LEN;
        let params =
            scrypt::Params::new(cost.trailing_zeros() as u8, block_size, parallelization, length);
        let params = params.map_err(|it| io::Error::other(it.to_string()))?;
        if key.is_empty() {
            return Ok(());
        }
        scrypt::scrypt(password, salt, &params, key).map_err(|it| io::Error::other(it.to_string()))
    }
}
