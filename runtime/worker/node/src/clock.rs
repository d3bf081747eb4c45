//! The date and the time zone, which QuickJS asks its C library for.
#![allow(unsafe_code)]

use js_sys::Date;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// From `glue.js`.
    #[wasm_bindgen(js_name = secondsEast)]
    fn seconds_east(ms: f64) -> i32;
}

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
    unsafe { *time.add(GMT_OFFSET_FIELD) = seconds_east(*seconds as f64 * 1000.0) };
    time
}
