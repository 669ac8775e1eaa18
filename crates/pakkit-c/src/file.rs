//! Open files.

use std::ffi::{c_char, c_void};
use std::io::{Read, Seek, SeekFrom};

use pakkit::mount::File;

use crate::PakkitMounts;
use crate::boundary::{
    Failure, PAKKIT_ERROR_INVALID, PAKKIT_ERROR_LIMIT, Result, bytes, guard, required,
};

/// A file that is open for reading. One thread may use it at a time.
pub struct PakkitFile(File);

/// Opens a file, to be closed with pakkit_close(). Returns NULL on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pakkit_open(
    mounts: Option<&PakkitMounts>,
    path: *const c_char,
) -> Option<Box<PakkitFile>> {
    // SAFETY: it is null or a string.
    let path = unsafe { bytes(path) };
    guard(None, || {
        let file = required(mounts, "mounts")?.0.open(required(path, "path")?)?;
        Ok(Some(Box::new(PakkitFile(file))))
    })
}

/// Reads `size` bytes, or fewer if the file ends first. Returns how many, or -1 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pakkit_read(
    file: Option<&mut PakkitFile>,
    buffer: *mut c_void,
    size: usize,
) -> i64 {
    guard(-1, || {
        let file = &mut required(file, "file")?.0;
        let count = file.size().saturating_sub(file.stream_position()?).min(size as u64);
        if count > 0 {
            let buffer = required((!buffer.is_null()).then_some(buffer.cast::<u8>()), "buffer")?;
            // SAFETY: the buffer has at least `count` bytes. Rust needs them to be initialised.
            file.read_exact(unsafe {
                buffer.write_bytes(0, count as usize);
                std::slice::from_raw_parts_mut(buffer, count as usize)
            })?;
        }
        signed(count)
    })
}

/// Moves to `position`, counted from the start. Returns false if that is past the end.
#[unsafe(no_mangle)]
pub extern "C" fn pakkit_seek(file: Option<&mut PakkitFile>, position: u64) -> bool {
    guard(false, || {
        let file = &mut required(file, "file")?.0;
        if position > file.size() {
            let message = format!("cannot seek to {position} in a file of {} bytes", file.size());
            return Err(Failure::new(PAKKIT_ERROR_INVALID, message));
        }
        file.seek(SeekFrom::Start(position))?;
        Ok(true)
    })
}

/// The position of the next read, or -1 on failure.
#[unsafe(no_mangle)]
pub extern "C" fn pakkit_tell(file: Option<&mut PakkitFile>) -> i64 {
    guard(-1, || signed(required(file, "file")?.0.stream_position()?))
}

/// The file's size in bytes once decoded, or -1 on failure.
#[unsafe(no_mangle)]
pub extern "C" fn pakkit_size(file: Option<&PakkitFile>) -> i64 {
    guard(-1, || signed(required(file, "file")?.0.size()))
}

/// Closes a file, or does nothing with NULL.
#[unsafe(no_mangle)]
pub extern "C" fn pakkit_close(file: Option<Box<PakkitFile>>) {
    guard((), || {
        drop(file);
        Ok(())
    });
}

fn signed(number: u64) -> Result<i64> {
    number.try_into().map_err(|_| Failure::new(PAKKIT_ERROR_LIMIT, "the file is too large"))
}
