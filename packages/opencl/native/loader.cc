#include "loader.h"

#include <map>
#include <mutex>
#include <stdexcept>
#include <utility>

#ifdef _WIN32
#include <windows.h>

static void* openLibrary(const std::string& path) {
  if (HMODULE library = LoadLibraryA(path.c_str())) return library;
  throw std::runtime_error(path + ": error " + std::to_string(GetLastError()));
}

static void* findSymbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

void keepAddonLoaded() {
  HMODULE self;
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     reinterpret_cast<const char*>(&keepAddonLoaded), &self);
}
#else
#include <dlfcn.h>

static void* openLibrary(const std::string& path) {
  if (void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
  throw std::runtime_error(dlerror());
}

static void* findSymbol(void* library, const char* name) { return dlsym(library, name); }

void keepAddonLoaded() {
  Dl_info self;
  if (dladdr(reinterpret_cast<void*>(&keepAddonLoaded), &self)) dlopen(self.dli_fname, RTLD_NOW | RTLD_NODELETE);
}
#endif

const Loader& Loader::open(const std::string& path) {
  static std::mutex mutex;
  static auto& opened = *new std::map<std::string, Loader>;
  std::lock_guard lock(mutex);
  if (auto found = opened.find(path); found != opened.end()) return found->second;

  void* library = openLibrary(path);
  Loader loader;
#define FIND(Result, name, ...)                                                      \
  loader.name = reinterpret_cast<decltype(loader.name)>(findSymbol(library, #name)); \
  if (!loader.name) throw std::runtime_error(path + " lacks " #name ", which OpenCL 1.2 requires");
  OPENCL_FUNCTIONS(FIND)
#undef FIND

  // Loaders and drivers start on these first calls, and some crash when two threads make them at once.
  constexpr uint64_t CL_DEVICE_TYPE_ALL = 0xffffffff;
  Handle platforms[64] = {};
  uint32_t count;
  loader.clGetPlatformIDs(std::size(platforms), platforms, &count);
  for (Handle platform : platforms) {
    if (platform) loader.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  }
  return opened[path] = loader;
}

template <typename Result, typename... Parameters, size_t... Index>
static int64_t spread(Result (*function)(Parameters...), const uint64_t* words, std::index_sequence<Index...>) {
  return (int64_t)function((Parameters)words[Index]...);
}

template <typename Result, typename... Parameters>
static int64_t spread(Result (*function)(Parameters...), const uint64_t* words) {
  static_assert(sizeof...(Parameters) <= Loader::MAX_ARGUMENTS);
  return spread(function, words, std::index_sequence_for<Parameters...>());
}

Loader::Caller Loader::caller(const std::string& wanted) {
#define MATCH(Result, name, ...) \
  if (wanted == #name) return [](const Loader& cl, const uint64_t* words) { return spread(cl.name, words); };
  OPENCL_FUNCTIONS(MATCH)
#undef MATCH
  return nullptr;
}
