// What an environment owns. JavaScript names a resource by its address, and releases it once no command uses it.
#pragma once
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "loader.h"

struct Resource {
  Resource() = default;
  Resource(const Resource&) = delete;
  virtual ~Resource() = default;
};

// A context, program, kernel or sampler.
struct Object : Resource {
  Object(const Loader& cl, Handle handle, Loader::Caller release) : cl(cl), handle(handle), release(release) {}
  ~Object() override {
    const uint64_t word = reinterpret_cast<uintptr_t>(handle);
    release(cl, &word);
  }

  const Loader& cl;
  const Handle handle;
  const Loader::Caller release;
  // A kernel holds its arguments from clSetKernelArg until it is enqueued, and several queues may launch it.
  std::mutex arguments;
  // What identifies each argument that the kernel holds, so that one that has not changed is not set again.
  std::vector<std::string> held;
};

// Shared by an environment and its queues' threads. The last of them to end frees whatever was never released.
class Registry {
 public:
  void add(std::shared_ptr<Resource> resource) { live[resource.get()] = std::move(resource); }
  std::shared_ptr<Resource> share(Resource* resource) { return live.at(resource); }

  // Freeing can wait for the device, so it is left to `collect`.
  void release(Resource* resource) {
    std::lock_guard lock(listing);
    garbage.push_back(std::move(live.extract(resource).mapped()));
  }

  // Never on the JavaScript thread. On return, all that was released before the call has been freed.
  void collect() {
    std::lock_guard lock(collecting);
    std::vector<std::shared_ptr<Resource>> taken;
    {
      std::lock_guard listed(listing);
      taken.swap(garbage);
    }
    for (auto& resource : taken) resource.reset();
  }

 private:
  std::unordered_map<Resource*, std::shared_ptr<Resource>> live;
  std::vector<std::shared_ptr<Resource>> garbage;
  std::mutex listing, collecting;
};
