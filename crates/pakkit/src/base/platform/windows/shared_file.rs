//! The files that this process reads, kept on a list so that a save can close them.

use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::FileExt;
use std::sync::{Arc, Mutex, PoisonError, RwLock, Weak};

use crate::base::parallel::lock;

/// Empty once a save has had to close the file in order to replace it.
pub(super) type Handle = RwLock<Option<File>>;

static OPEN: Mutex<Vec<Weak<Handle>>> = Mutex::new(Vec::new());

/// A file that many threads read by position.
pub struct SharedFile(Arc<Handle>);

impl SharedFile {
    pub fn new(file: File) -> Self {
        let (handle, mut open) = (Arc::new(RwLock::new(Some(file))), lock(&OPEN));
        if open.len() == open.capacity() {
            open.retain(|handle| handle.strong_count() > 0);
            // With room for as many again, the sweeps cost a constant time for each file.
            let alive = open.len();
            open.reserve(alive);
        }
        open.push(Arc::downgrade(&handle));
        Self(handle)
    }

    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        with_file(&self.0, |file| file.seek_read(buffer, offset))
    }

    pub fn metadata(&self) -> io::Result<Metadata> {
        with_file(&self.0, File::metadata)
    }
}

/// The handles through which this process reads `file`, by whatever path they were opened.
pub(super) fn handles_of(file: &File) -> io::Result<Vec<Arc<Handle>>> {
    let wanted = volume_and_index(file)?;
    let mut handles: Vec<_> = lock(&OPEN).iter().filter_map(Weak::upgrade).collect();
    handles.retain(|handle| with_file(handle, volume_and_index).is_ok_and(|found| found == wanted));
    Ok(handles)
}

pub(super) fn replaced() -> io::Error {
    io::Error::new(io::ErrorKind::StaleNetworkFileHandle, "the file has been replaced")
}

fn with_file<T>(handle: &Handle, act: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
    act(handle.read().unwrap_or_else(PoisonError::into_inner).as_ref().ok_or_else(replaced)?)
}

fn volume_and_index(file: &File) -> io::Result<(u64, u64)> {
    let information = winapi_util::file::information(file)?;
    Ok((information.volume_serial_number(), information.file_index()))
}
