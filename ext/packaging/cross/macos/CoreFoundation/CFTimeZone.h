// Replaces Apple's header when Abseil is cross-compiled without Apple's SDK. Abseil uses it only
// to find the machine's default time zone, which hopper never requests, so this reports none.
#pragma once

using CFTimeZoneRef = const void*;
using CFStringRef = const void*;
using CFStringEncoding = int;
using CFIndex = long;  // NOLINT(google-runtime-int): Apple's definition.

constexpr CFStringEncoding kCFStringEncodingUTF8 = 0;

inline CFTimeZoneRef CFTimeZoneCopyDefault() { return nullptr; }
inline CFStringRef CFTimeZoneGetName(CFTimeZoneRef) { return nullptr; }
inline CFIndex CFStringGetLength(CFStringRef) { return 0; }
inline CFIndex CFStringGetMaximumSizeForEncoding(CFIndex, CFStringEncoding) { return 0; }
inline bool CFStringGetCString(CFStringRef, char*, CFIndex, CFStringEncoding) { return false; }
inline void CFRelease(const void*) {}
