// On Windows an addon imports Node-API from "node.exe". The import is delayed, and this points it at
// whichever program loaded the addon, so that one binary serves Node and Electron.
#ifdef _MSC_VER
#include <windows.h>
// delayimp.h needs windows.h first.
#include <delayimp.h>

#include <cstring>

namespace {

FARPROC WINAPI load_host(unsigned event, DelayLoadInfo* import) {
  if (event != dliNotePreLoadLibrary || _stricmp(import->szDll, "node.exe") != 0) return nullptr;
  return reinterpret_cast<FARPROC>(GetModuleHandleW(nullptr));
}

}  // namespace

extern "C" const PfnDliHook __pfnDliNotifyHook2 = load_host;
#endif
