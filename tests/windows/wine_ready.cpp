// Tells Wine that its prefix has been set up. Otherwise, of two programs that start at once, one waits for the other to
// do that.
#include <windows.h>
#include <winternl.h>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" NTSTATUS NTAPI NtCreateEvent(HANDLE* event, ACCESS_MASK access, OBJECT_ATTRIBUTES* attributes, int kind,
                                        BOOLEAN isSet);

int main() {
  UNICODE_STRING name;
  RtlInitUnicodeString(&name, L"\\KernelObjects\\__wineboot_event");
  OBJECT_ATTRIBUTES attributes{.Length = sizeof attributes, .ObjectName = &name, .Attributes = OBJ_PERMANENT};
  HANDLE event = nullptr;
  return NtCreateEvent(&event, EVENT_ALL_ACCESS, &attributes, 0, TRUE) == 0 ? 0 : 1;
}
