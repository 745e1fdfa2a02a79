//! Generated kernels, loaded from a shared object so that a new compiler needs no new build of this
//! program.

use libloading::Library;
use std::path::Path;

pub type Unary = unsafe extern "C" fn(*mut i16, *const i16);
pub type Binary = unsafe extern "C" fn(*mut i16, *const i16, *const i16);

/// It is never unloaded, so pointers into it stay valid.
pub struct Kernels(&'static Library);

impl Kernels {
    pub fn load(path: &Path) -> Result<Self, String> {
        // SAFETY: these objects have no initialisers of their own.
        let library = unsafe { Library::new(path) }.map_err(|error| error.to_string())?;
        Ok(Self(Box::leak(Box::new(library))))
    }

    /// # Safety
    /// `T` must be a pointer to the type that the symbol has.
    pub unsafe fn get<T: Copy>(&self, symbol: &str) -> Result<T, String> {
        let found = unsafe { self.0.get::<T>(symbol.as_bytes()) };
        found.map(|pointer| *pointer).map_err(|error| error.to_string())
    }

    /// Fails unless glue/probe.c has counted a call of each.
    pub fn require_calls(&self, kernels: &[&str]) -> Result<(), String> {
        for kernel in kernels {
            // SAFETY: that is the type of the probe's counters.
            match unsafe { *self.get::<*const u64>(&format!("{kernel}_calls"))? } {
                0 => return Err(format!("the library never called {kernel}")),
                calls => println!("  {kernel} ran {calls} times"),
            }
        }
        Ok(())
    }

    pub fn unary(&self, symbol: &str) -> Result<Unary, String> {
        // SAFETY: only a call can go wrong, and a call is unsafe.
        unsafe { self.get(symbol) }
    }

    pub fn binary(&self, symbol: &str) -> Result<Binary, String> {
        // SAFETY: as above.
        unsafe { self.get(symbol) }
    }
}
