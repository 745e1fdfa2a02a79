//! The four kernels of `bfly new`, loaded from a shared object so that a new compiler needs no new
//! build of this program.

use libloading::Library;
use std::path::Path;

pub type Unary = unsafe extern "C" fn(*mut i16, *const i16);
pub type Binary = unsafe extern "C" fn(*mut i16, *const i16, *const i16);

pub struct Kernels {
    pub ntt: Unary,
    pub intt: Unary,
    pub basemul: Binary,
    pub polymul: Binary,
    _library: Library,
}

impl Kernels {
    pub fn load(path: &Path) -> Result<Self, libloading::Error> {
        // SAFETY: generated objects have no initialisers, these are their documented signatures,
        // and the library lives as long as the pointers into it.
        unsafe {
            let library = Library::new(path)?;
            Ok(Self {
                ntt: *library.get(b"ring_ntt")?,
                intt: *library.get(b"ring_intt")?,
                basemul: *library.get(b"ring_basemul")?,
                polymul: *library.get(b"ring_polymul")?,
                _library: library,
            })
        }
    }
}
