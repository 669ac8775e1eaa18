//! Crossing between the languages: arguments in, and errors and panics kept from going out.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char, c_int};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use pakkit::ErrorKind;

/// Nothing has failed on this thread.
pub const PAKKIT_OK: c_int = 0;
/// There is no such file, pack or mount.
pub const PAKKIT_ERROR_NOT_FOUND: c_int = 1;
/// A pack breaks its format's rules, is cut short or fails a checksum.
pub const PAKKIT_ERROR_DAMAGED: c_int = 2;
/// The format, or something that the pack uses, is not one that this build reads.
pub const PAKKIT_ERROR_UNSUPPORTED: c_int = 3;
/// An argument is wrong: a null pointer, a path with "..", a position past the end.
pub const PAKKIT_ERROR_INVALID: c_int = 4;
/// The operating system refused, or a file changed while it was read.
pub const PAKKIT_ERROR_IO: c_int = 5;
/// Something is too large to take on.
pub const PAKKIT_ERROR_LIMIT: c_int = 6;
/// A bug in pakkit.
pub const PAKKIT_ERROR_INTERNAL: c_int = 7;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

#[derive(Default)]
pub(crate) struct Failure {
    code: c_int,
    message: CString,
}

impl Failure {
    pub fn new(code: c_int, message: impl ToString) -> Self {
        let message = CString::new(pakkit::printable(&message.to_string()).as_bytes());
        Self { code, message: message.unwrap_or_default() }
    }
}

impl From<pakkit::Error> for Failure {
    fn from(error: pakkit::Error) -> Self {
        let code = match error.kind() {
            ErrorKind::NotFound => PAKKIT_ERROR_NOT_FOUND,
            ErrorKind::Damaged => PAKKIT_ERROR_DAMAGED,
            ErrorKind::UnknownFormat | ErrorKind::Unsupported => PAKKIT_ERROR_UNSUPPORTED,
            ErrorKind::Refused => PAKKIT_ERROR_INVALID,
            ErrorKind::Limit => PAKKIT_ERROR_LIMIT,
            _ => PAKKIT_ERROR_IO,
        };
        Self::new(code, error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        pakkit::Error::from(error).into()
    }
}

thread_local! {
    static LAST_FAILURE: RefCell<Failure> = RefCell::default();
}

/// Runs the body of an exported function. If it fails or panics, notes why and gives `failed`.
pub(crate) fn guard<T>(failed: T, body: impl FnOnce() -> Result<T>) -> T {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| {
        Err(Failure::new(PAKKIT_ERROR_INTERNAL, "pakkit met a bug of its own; please report it"))
    });
    outcome.unwrap_or_else(|failure| {
        // A call from an `atexit` handler may find the thread's storage gone.
        let _ = LAST_FAILURE.try_with(|last| last.replace(failure));
        failed
    })
}

/// Why the latest call that failed on this thread did so, or "" if none has. Never NULL.
/// The text is UTF-8, and stays valid until another call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn pakkit_last_error() -> *const c_char {
    LAST_FAILURE.try_with(|last| last.borrow().message.as_ptr()).unwrap_or(c"".as_ptr())
}

/// The PAKKIT_ERROR_ code that goes with pakkit_last_error(). Later releases may add codes.
#[unsafe(no_mangle)]
pub extern "C" fn pakkit_last_error_code() -> c_int {
    LAST_FAILURE.try_with(|last| last.borrow().code).unwrap_or(PAKKIT_ERROR_INTERNAL)
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn pakkit_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// An argument that may not be null.
pub(crate) fn required<T>(argument: Option<T>, name: &str) -> Result<T> {
    argument
        .ok_or_else(|| Failure::new(PAKKIT_ERROR_INVALID, format!("the argument `{name}` is NULL")))
}

/// The bytes of a C string, unless it is null.
pub(crate) unsafe fn bytes<'a>(text: *const c_char) -> Option<&'a [u8]> {
    // SAFETY: the header asks for null or a string that ends in NUL.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }.to_bytes())
}

#[cfg(unix)]
pub(crate) fn os_path(bytes: &[u8]) -> Result<&Path> {
    Ok(Path::new(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes)))
}

#[cfg(not(unix))]
pub(crate) fn os_path(bytes: &[u8]) -> Result<&Path> {
    let text = str::from_utf8(bytes);
    text.map(Path::new).map_err(|_| Failure::new(PAKKIT_ERROR_INVALID, "the path is not UTF-8"))
}

#[test]
fn a_panic_becomes_an_error() {
    assert_eq!(guard(-1, || panic!("on purpose")), -1);
    assert_eq!(pakkit_last_error_code(), PAKKIT_ERROR_INTERNAL);
}
