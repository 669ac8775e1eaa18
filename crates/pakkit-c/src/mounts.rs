//! Mounting, and asking about the mounted tree.

use std::ffi::{CString, c_char, c_int, c_void};

use pakkit::Source;
use pakkit::mount::Mounts;

use crate::boundary::{Failure, PAKKIT_ERROR_NOT_FOUND, bytes, guard, os_path, required};

/// Packs and folders seen as one tree, in which a later mount overrides the earlier ones.
/// Any number of threads may use it at once through the functions that take it as const.
pub struct PakkitMounts(pub(crate) Mounts);

/// Hears of one file or folder, whose name is valid during the call. Returns false to stop.
/// It may call pakkit's const functions, and must not throw or longjmp.
pub type PakkitVisitor = Option<
    unsafe extern "C" fn(context: *mut c_void, name: *const c_char, is_folder: bool) -> bool,
>;

/// Makes an empty tree, to be freed with pakkit_free().
#[unsafe(no_mangle)]
pub extern "C" fn pakkit_new() -> Box<PakkitMounts> {
    Box::new(PakkitMounts(Mounts::new()))
}

/// Frees a tree, or does nothing with NULL. Files that are open stay readable.
#[unsafe(no_mangle)]
pub extern "C" fn pakkit_free(mounts: Option<Box<PakkitMounts>>) {
    guard((), || {
        drop(mounts);
        Ok(())
    });
}

/// Mounts the pack or folder at `disk_path` over all that is mounted already. Its files appear in
/// the folder `mount_point`, or in the root if that is NULL. Returns false on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pakkit_mount(
    mounts: Option<&mut PakkitMounts>,
    disk_path: *const c_char,
    mount_point: *const c_char,
) -> bool {
    // SAFETY: both are null or strings.
    let (path, point) = unsafe { (bytes(disk_path), bytes(mount_point).unwrap_or_default()) };
    guard(false, || {
        let path = os_path(required(path, "disk_path")?)?;
        required(mounts, "mounts")?.0.mount_at(point, path)?;
        Ok(true)
    })
}

/// Like pakkit_mount(), for a pack in one file, which is mapped into memory. Small reads are
/// several times faster, but the process may be killed if the file is changed in place meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pakkit_mount_mapped(
    mounts: Option<&mut PakkitMounts>,
    disk_path: *const c_char,
    mount_point: *const c_char,
) -> bool {
    // SAFETY: both are null or strings.
    let (path, point) = unsafe { (bytes(disk_path), bytes(mount_point).unwrap_or_default()) };
    guard(false, || {
        let path = os_path(required(path, "disk_path")?)?;
        // SAFETY: the caller vouches that the file stays as it is.
        let source = unsafe { Source::map(path) }?;
        required(mounts, "mounts")?.0.mount_source(point, source, &path.to_string_lossy())?;
        Ok(true)
    })
}

/// Like pakkit_mount(), for a pack in memory. The bytes are not copied: they must stay as they are
/// until it is unmounted and its files are closed. `label` stands for it in messages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pakkit_mount_memory(
    mounts: Option<&mut PakkitMounts>,
    data: *const c_void,
    size: usize,
    label: *const c_char,
    mount_point: *const c_char,
) -> bool {
    // SAFETY: both are null or strings.
    let (label, point) = unsafe { (bytes(label), bytes(mount_point).unwrap_or_default()) };
    guard(false, || {
        let data = required((!data.is_null()).then_some(data), "data")?;
        // SAFETY: the caller keeps `size` bytes there for as long as anything refers to them.
        let data: &'static [u8] = unsafe { std::slice::from_raw_parts(data.cast(), size) };
        let label = String::from_utf8_lossy(required(label, "label")?);
        required(mounts, "mounts")?.0.mount_source(point, Source::from_bytes(data), &label)?;
        Ok(true)
    })
}

/// Like pakkit_mount(), for the pack that `pakkit embed` has put after the running program.
/// Fails with PAKKIT_ERROR_NOT_FOUND if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pakkit_mount_program(
    mounts: Option<&mut PakkitMounts>,
    mount_point: *const c_char,
) -> bool {
    // SAFETY: it is null or a string.
    let point = unsafe { bytes(mount_point).unwrap_or_default() };
    guard(false, || {
        required(mounts, "mounts")?.0.mount_program(point)?;
        Ok(true)
    })
}

/// Takes out what was mounted by this path or label. Returns false if nothing was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pakkit_unmount(
    mounts: Option<&mut PakkitMounts>,
    label: *const c_char,
) -> bool {
    // SAFETY: it is null or a string.
    let label = unsafe { bytes(label) };
    guard(false, || {
        let label = os_path(required(label, "label")?)?;
        if required(mounts, "mounts")?.0.unmount(label) {
            return Ok(true);
        }
        Err(Failure::new(PAKKIT_ERROR_NOT_FOUND, format!("{} is not mounted", label.display())))
    })
}

/// Whether there is a file at `path`. Folders do not count. This is also true if damage hides the
/// answer, so that opening the file reports the damage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pakkit_exists(mounts: Option<&PakkitMounts>, path: *const c_char) -> bool {
    // SAFETY: it is null or a string.
    let path = unsafe { bytes(path) };
    guard(false, || Ok(required(mounts, "mounts")?.0.exists(required(path, "path")?)))
}

/// Writes the path or label of the mount that a file comes from, as snprintf() would: at most
/// `capacity` bytes, the NUL included. Returns its full length, or -1 on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pakkit_origin(
    mounts: Option<&PakkitMounts>,
    path: *const c_char,
    buffer: *mut c_char,
    capacity: usize,
) -> c_int {
    // SAFETY: it is null or a string.
    let path = unsafe { bytes(path) };
    guard(-1, || {
        let label = required(mounts, "mounts")?.0.origin(required(path, "path")?)?;
        if let Some(room) = capacity.checked_sub(1) {
            let buffer = required((!buffer.is_null()).then_some(buffer), "buffer")?;
            let count = label.len().min(room);
            // SAFETY: the buffer has `capacity` bytes, which is more than `count`.
            unsafe {
                buffer.copy_from_nonoverlapping(label.as_ptr().cast(), count);
                buffer.add(count).write(0);
            }
        }
        Ok(label.len().try_into().unwrap_or(c_int::MAX))
    })
}

/// Calls `visitor` for all that `folder` holds in all mounts together, sorted by name. "" is the
/// root, and a folder that is not there holds nothing. Returns false on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pakkit_enumerate(
    mounts: Option<&PakkitMounts>,
    folder: *const c_char,
    visitor: PakkitVisitor,
    context: *mut c_void,
) -> bool {
    // SAFETY: it is null or a string.
    let folder = unsafe { bytes(folder) };
    guard(false, || {
        let visitor = required(visitor, "visitor")?;
        for item in required(mounts, "mounts")?.0.list(required(folder, "folder")?)? {
            // C has no way to ask for a name that holds a NUL.
            let Ok(name) = CString::new(item.name.as_bytes()) else { continue };
            // SAFETY: the caller vouches for the function and its context.
            if !unsafe { visitor(context, name.as_ptr(), item.is_folder) } {
                break;
            }
        }
        Ok(true)
    })
}
