//! Checks and times a table of jobs, as jobs/jobs.h defines it.

use crate::kernels::Kernels;
use crate::timing::{self, Times};
use std::ffi::{CStr, c_char};

#[repr(C)]
struct Job {
    name: *const c_char,
    peer_name: *const c_char,
    ours: Option<unsafe extern "C" fn()>,
    peer: Option<unsafe extern "C" fn()>,
    prepare: Option<unsafe extern "C" fn()>,
    digest: Option<unsafe extern "C" fn() -> u64>,
}

/// Gives `show` the peer's name, the job's name and the times of each job.
pub fn race(
    table: &Kernels,
    rounds: usize,
    show: impl Fn(&str, &str, &Times),
) -> Result<(), String> {
    // SAFETY: the table has the form of jobs.h, and its functions touch only their own arrays.
    unsafe {
        let mut job = &*table.get::<*const Job>("jobs")?;
        while let (Some(ours), Some(peer), Some(prepare)) = (job.ours, job.peer, job.prepare) {
            let name = CStr::from_ptr(job.name).to_string_lossy();
            let peer_name = CStr::from_ptr(job.peer_name).to_string_lossy();
            let [our_result, peer_result] = [ours, peer].map(|side| {
                prepare();
                side();
                job.digest.map(|digest| digest())
            });
            if our_result != peer_result {
                return Err(format!("{name} differs from {peer_name}"));
            }
            show(&peer_name, &name, &timing::race(rounds, 100, || ours(), || peer()));
            job = &*std::ptr::from_ref(job).add(1);
        }
    }
    Ok(())
}
