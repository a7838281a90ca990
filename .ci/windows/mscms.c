/* Qt asks Windows for the screen's color profile in a way that aborts Wine. Here there is none. */
#define FAILS(name) __declspec(dllexport) void *name(void) { return 0; }

FAILS(OpenColorProfileW)
FAILS(WcsCreateIccProfile)
FAILS(GetColorProfileFromHandle)
FAILS(CloseColorProfile)
