//! The date and the time zone, which QuickJS asks its C library for.
#![allow(unsafe_code)]

use js_sys::Date;

/// Of `struct tm`, in `int`s. QuickJS reads no other field.
const GMT_OFFSET_FIELD: usize = 9;

#[unsafe(no_mangle)]
extern "C" fn __rquickjs_host_now_us() -> f64 {
    Date::now() * 1000.0
}

/// The library's own always answers UTC.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap_localtime_r(seconds: *const i64, time: *mut i32) -> *mut i32 {
    // SAFETY: as for `localtime_r`, these point to a `time_t` and a `struct tm`.
    unsafe {
        let date = Date::new(&(*seconds as f64 * 1000.0).into());
        *time.add(GMT_OFFSET_FIELD) = (-date.get_timezone_offset() * 60.0) as i32;
    }
    time
}
