// bcryptprimitives.dll, which Wine 8 lacks, and without which vitest's bundler does not load there.
#include <windows.h>
// ntsecapi.h needs windows.h first.
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE* data, SIZE_T bytes) {
  return RtlGenRandom(data, (ULONG)bytes);
}
