//! Taking arguments from C and giving results back.
//!
//! Plain data crosses as raw pointers, never as references, so that a result may be uninitialised
//! or lie on top of an argument.

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::status::*;

/// UTF-8 text with no terminating zero. Print it with `"%.*s", (int)text.length, text.data`.
///
/// It lasts until its blob is closed and everything made from that blob is freed.
#[repr(C)]
#[derive(Debug, Clone, Copy)]
pub struct NavbakeText {
    /// The first byte. It is never null.
    pub data: *const c_char,
    /// The number of bytes.
    pub length: usize,
}

impl From<&str> for NavbakeText {
    fn from(text: &str) -> Self {
        // An empty Rust string may point nowhere, which C's string functions don't allow.
        let data = if text.is_empty() { c"".as_ptr() } else { text.as_ptr().cast() };
        Self { data, length: text.len() }
    }
}

/// Runs a call, and turns its failure or its panic into a status.
#[inline]
pub(crate) fn guard(call: impl FnOnce() -> Fallible) -> NavbakeStatus {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => NAVBAKE_OK,
        Ok(Err(Failure(status))) => status,
        Err(_) => NAVBAKE_INTERNAL_ERROR,
    }
}

#[inline]
pub(crate) fn required<T>(argument: Option<T>) -> Fallible<T> {
    argument.ok_or(Failure(NAVBAKE_NULL_POINTER))
}

#[inline]
pub(crate) fn in_range<T>(found: Option<T>) -> Fallible<T> {
    found.ok_or(Failure(NAVBAKE_INVALID_ARGUMENT))
}

#[inline]
pub(crate) fn not_null<T>(pointer: *const T) -> Fallible {
    required((!pointer.is_null()).then_some(()))
}

/// Runs a call that has one result.
#[inline]
pub(crate) unsafe fn give<T>(result: *mut T, call: impl FnOnce() -> Fallible<T>) -> NavbakeStatus {
    guard(|| {
        not_null(result)?;
        let value = call()?;
        // SAFETY: it is not null, so by the header's rules it has room for a `T`.
        unsafe { result.write(value) };
        Ok(())
    })
}

/// Runs a call that makes an object for C to free. After a failure the result is null.
pub(crate) unsafe fn give_new<T>(
    result: *mut *mut T,
    call: impl FnOnce() -> Fallible<T>,
) -> NavbakeStatus {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        give(result, || Ok(std::ptr::null_mut()));
        give(result, || Ok(Box::into_raw(Box::new(call()?))))
    }
}

/// Runs a call that lists its results in the caller's buffer, and counts those that don't fit.
#[inline]
pub(crate) unsafe fn give_all<T, I: Iterator<Item = Fallible<T>>>(
    (buffer, capacity, count): (*mut T, usize, *mut usize),
    call: impl FnOnce() -> Fallible<I>,
) -> NavbakeStatus {
    guard(|| {
        not_null(count)?;
        // SAFETY: it is not null, so by the header's rules it has room for a number.
        let set_count = |value| unsafe { count.write(value) };
        set_count(0);
        if capacity > 0 {
            not_null(buffer)?;
        }
        let mut needed = 0;
        for item in call()? {
            let item = item?;
            if needed < capacity {
                // SAFETY: the buffer is not null, so it has room for `capacity` items.
                unsafe { buffer.add(needed).write(item) };
            }
            needed += 1;
        }
        set_count(needed);
        if needed > capacity { Err(Failure(NAVBAKE_SHORT_BUFFER)) } else { Ok(()) }
    })
}

#[inline]
pub(crate) unsafe fn read<T: Copy>(argument: *const T) -> Fallible<T> {
    // SAFETY: by the header's rules it is null or points to a `T`.
    required(unsafe { argument.as_ref() }).copied()
}

#[inline]
pub(crate) unsafe fn read_position(position: *const f32) -> Fallible<[f32; 3]> {
    // SAFETY: by the header's rules it is null or points to three floats.
    unsafe { read(position.cast()) }
}

pub(crate) unsafe fn read_slice<'a, T>(first: *const T, length: usize) -> Fallible<&'a [T]> {
    not_null(first)?;
    // A negative number that C has converted to a size ends here.
    in_range(std::alloc::Layout::array::<T>(length).ok())?;
    // SAFETY: it is not null, so by the header's rules it points to `length` items.
    Ok(unsafe { std::slice::from_raw_parts(first, length) })
}

pub(crate) unsafe fn read_string<'a>(string: *const c_char) -> Fallible<&'a CStr> {
    not_null(string)?;
    // SAFETY: it is not null, so by the header's rules it is a string that ends in a zero.
    Ok(unsafe { CStr::from_ptr(string) })
}

/// A blob's names are UTF-8, so other bytes name nothing.
pub(crate) unsafe fn read_name<'a>(name: *const c_char) -> Fallible<&'a str> {
    // SAFETY: the caller keeps the header's rules.
    unsafe { read_string(name) }?.to_str().map_err(|_| Failure(NAVBAKE_UNKNOWN_NAME))
}
