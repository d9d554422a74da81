// The instruction sets that the kernels are built for. Include it before any Highway header.
#pragma once

#define HWY_WANT_AVX3_DL

// Left out: targets whose vectors cannot form arrays (SVE, RVV), and those that add nothing that
// we use. The test is by bit, because the names differ between Highway's versions.
#if defined(__x86_64__)
#define HWY_DISABLED_TARGETS \
  (~(HWY_AVX3_DL | HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR))
#else
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
