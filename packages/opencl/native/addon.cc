// What JavaScript sees; src/driver/addon.ts declares it. Handles and resources cross as numbers.
#include <napi.h>

#include <cstring>
#include <future>
#include <list>

#include "exit.h"
#include "queue.h"

using Info = const Napi::CallbackInfo&;
using Napi::Value;

static size_t number(Value value) { return static_cast<size_t>(value.As<Napi::Number>().DoubleValue()); }

template <typename T>
static T* pointer(Value value) {
  return reinterpret_cast<T*>(number(value));
}

static Value wrap(Napi::Env env, const void* pointer) {
  return Napi::Number::New(env, static_cast<double>(reinterpret_cast<uintptr_t>(pointer)));
}

// Unlike the accessors of Napi::TypedArray, this also takes a view of a SharedArrayBuffer.
static uint8_t* bytes(Value view, size_t* length = nullptr) {
  void* data = nullptr;
  NAPI_THROW_IF_FAILED(view.Env(), napi_get_typedarray_info(view.Env(), view, nullptr, length, &data, nullptr, nullptr));
  return static_cast<uint8_t*>(data);
}

// Runs `work` on Node's thread pool, then resolves with what `finish` makes of its result. Rejects with a driver's
// status as a number, or with any other failure as a string.
template <typename Work, typename Finish>
static Value inBackground(Napi::Env env, Work work, Finish finish) {
  struct Task : Napi::AsyncWorker {
    Task(Napi::Env env, Work work, Finish finish)
        : AsyncWorker(env, "opencl"), work(std::move(work)), finish(std::move(finish)), promise(env) {}
    void Execute() override {
      InDriver inDriver;
      try {
        if (!exiting()) result = work();
      } catch (const DriverFailure& failure) {
        status = failure.status;
      }
    }
    void OnOK() override {
      if (status) promise.Reject(Napi::Number::New(Env(), status));
      else promise.Resolve(finish(Env(), std::move(result)));
    }
    void OnError(const Napi::Error& error) override { promise.Reject(Napi::String::New(Env(), error.Message())); }

    Work work;
    Finish finish;
    Napi::Promise::Deferred promise;
    decltype(std::declval<Work&>()()) result{};
    Status status = 0;
  };
  auto* task = new Task(env, std::move(work), std::move(finish));
  task->Queue();
  return task->promise.Promise();
}

// One for each environment: the main thread, and each worker.
class Addon : public Napi::Addon<Addon> {
 public:
  Addon(Napi::Env, Napi::Object exports) {
    keepAddonLoaded();
    DefineAddon(exports, {InstanceMethod<&Addon::openLoader>("openLoader"),
                          InstanceMethod<&Addon::call>("call"),
                          InstanceMethod<&Addon::createBuffer>("createBuffer"),
                          InstanceMethod<&Addon::createSubBuffer>("createSubBuffer"),
                          InstanceMethod<&Addon::createImage>("createImage"),
                          InstanceMethod<&Addon::createStager>("createStager"),
                          InstanceMethod<&Addon::allocatePinned>("allocatePinned"),
                          InstanceMethod<&Addon::release>("release"),
                          InstanceMethod<&Addon::collect>("collect"),
                          InstanceMethod<&Addon::createQueue>("createQueue"),
                          InstanceMethod<&Addon::submit>("submit"),
                          InstanceMethod<&Addon::take>("take"),
                          InstanceMethod<&Addon::keepAlive>("keepAlive"),
                          InstanceMethod<&Addon::closeQueue>("closeQueue"),
                          InstanceMethod<&Addon::beforeExit>("beforeExit")});
  }

  // Every queue is closed by now. One that is still in a kernel takes the registry with it, and frees it afterwards.
  ~Addon() {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(EXIT_WAIT_MILLISECONDS);
    for (auto& thread : threads) thread.wait_until(deadline);
    registry.reset();
    guardExit();
  }

 private:
  // Lives until its notifier is finalized: by `closeQueue`, or by the end of the environment.
  struct OpenQueue {
    std::shared_ptr<Queue> queue;
    Napi::ThreadSafeFunction notifier;
  };

  Value openLoader(Info info) {
    const std::string path = info[0].As<Napi::String>();
    return inBackground(info.Env(), [path] { return &Loader::open(path); }, wrap);
  }

  Value call(Info info) {
    const Loader& cl = *pointer<Loader>(info[0]);
    const auto function = Loader::caller(info[1].As<Napi::String>());
    const auto release = info[3].IsString() ? Loader::caller(info[3].As<Napi::String>()) : nullptr;
    if (!function) throw Napi::TypeError::New(info.Env(), "Unknown OpenCL function");

    const auto arguments = info[2].As<Napi::Array>();
    std::array<uint64_t, Loader::MAX_ARGUMENTS> words{};
    std::list<std::vector<uint8_t*>> tables;
    for (uint32_t index = 0; index < arguments.Length(); index++) {
      const Value argument = arguments[index];
      if (argument.IsArray()) {
        const auto views = argument.As<Napi::Array>();
        auto& table = tables.emplace_back();
        while (table.size() < views.Length()) table.push_back(bytes(views[static_cast<uint32_t>(table.size())]));
        words.at(index) = reinterpret_cast<uintptr_t>(table.data());
      } else {
        words.at(index) = argument.IsNumber() ? number(argument) : reinterpret_cast<uintptr_t>(bytes(argument));
      }
    }

    using Result = std::pair<int64_t, std::shared_ptr<Resource>>;
    auto work = [&cl, function, release, words, tables = std::move(tables), held = Napi::Persistent(arguments)] {
      const int64_t value = function(cl, words.data());
      if (!release || !value) return Result{value, nullptr};
      return Result{value, std::make_shared<Object>(cl, reinterpret_cast<Handle>(value), release)};
    };
    return inBackground(info.Env(), std::move(work), [this](Napi::Env env, Result result) {
      auto pair = Napi::Array::New(env, 2);
      pair[0u] = static_cast<double>(result.first);
      pair[1u] = result.second ? own(env, std::move(result.second)) : wrap(env, nullptr);
      return pair;
    });
  }

  Value createBuffer(Info info) { return createMemory(info, Memory::Buffer{number(info[3])}); }
  Value createSubBuffer(Info info) { return createMemory(info, Memory::SubBuffer{number(info[3]), number(info[4])}); }

  Value createImage(Info info) {
    const auto field = [&](uint32_t index) { return number(info[3].As<Napi::Array>()[index]); };
    const auto code = [&](uint32_t index) { return static_cast<uint32_t>(field(index)); };
    return createMemory(info, Memory::Image{{code(0), code(1)},
                                            {code(2), field(3), field(4), field(5), field(6), 0, 0, 0, 0, nullptr},
                                            {field(7), field(8), field(9)}});
  }

  Value createMemory(Info info, decltype(Memory::shape) shape) {
    auto memory = std::make_shared<Memory>(*pointer<Loader>(info[0]));
    memory->shape = shape;
    memory->parent = share<Memory>(info[1]);
    if (!info[2].IsUndefined()) {
      size_t size;
      const uint8_t* initial = bytes(info[2], &size);
      memory->initial.reset(new (std::nothrow) uint8_t[size]);
      if (!memory->initial) return wrap(info.Env(), nullptr);
      std::memcpy(memory->initial.get(), initial, size);
    }
    return own(info.Env(), std::move(memory));
  }

  Value createStager(Info info) { return own(info.Env(), std::make_shared<Stager>(number(info[0]), number(info[1]))); }

  Value allocatePinned(Info info) {
    using Shared = std::shared_ptr<Pinned>;
    const size_t size = number(info[2]);
    auto work = [context = share<Object>(info[0]), device = pointer<void>(info[1]), size] {
      auto pinned = std::make_shared<Pinned>(context->cl, context->handle, device, size);
      std::memset(pinned->bytes, 0, size);
      return pinned;
    };
    return inBackground(info.Env(), work, [size](Napi::Env env, Shared pinned) {
      const auto finalize = [](Napi::Env, void*, Shared* owner) {
        std::thread([owner, inDriver = std::make_unique<InDriver>()] { delete owner; }).detach();
      };
      auto* owner = new Shared(pinned);
      auto pair = Napi::Array::New(env, 2);
      pair[0u] = Napi::ArrayBuffer::New(env, pinned->bytes, size, finalize, owner);
      pair[1u] = wrap(env, owner);
      return pair;
    });
  }

  void release(Info info) { registry->release(pointer<Resource>(info[0])); }

  Value collect(Info info) {
    const auto work = [registry = registry] { return registry->collect(), true; };
    return inBackground(info.Env(), work, [](Napi::Env env, bool) { return env.Undefined(); });
  }

  Value createQueue(Info info) {
    const Object& context = *pointer<Object>(info[0]);
    auto* open = new OpenQueue;
    open->notifier = Napi::ThreadSafeFunction::New(info.Env(), info[5].As<Napi::Function>(), "opencl", 0, 1,
                                                   [open](Napi::Env) {
                                                     open->queue->close();
                                                     delete open;
                                                   });
    open->notifier.Unref(info.Env());
    const bool profiling = info[3].ToBoolean(), crowded = info[4].ToBoolean();
    StreamSetup setup{context.cl, context.handle, pointer<void>(info[1]), profiling, share<Stager>(info[2]), registry};
    open->queue = std::make_shared<Queue>(std::move(setup), crowded, [open] { open->notifier.NonBlockingCall(); });

    threads.remove_if([](auto& thread) { return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
    std::promise<void> ended;
    threads.push_back(ended.get_future());
    std::thread([queue = open->queue, ended = std::move(ended)]() mutable {
      queue->serve();
      InDriver inDriver;
      if (exiting()) new auto(queue);  // The driver may be gone, so what the queue holds is never freed.
      queue.reset();
      ended.set_value();
    }).detach();
    return wrap(info.Env(), open);
  }

  void submit(Info info) {
    const auto* words = reinterpret_cast<const double*>(bytes(info[1]));
    uint8_t* host = info.Length() > 3 ? bytes(info[3]) : nullptr;
    const auto* pinned = host ? pointer<std::shared_ptr<Pinned>>(info[4]) : nullptr;
    pointer<OpenQueue>(info[0])->queue->submit(words, number(info[2]), host, pinned ? *pinned : nullptr);
  }

  Value take(Info info) {
    const auto [completed, failure, times] = pointer<OpenQueue>(info[0])->queue->take(number(info[1]));
    const auto count = Napi::Number::New(info.Env(), static_cast<double>(completed));
    if (!failure && times.empty()) return count;
    auto clock = Napi::BigUint64Array::New(info.Env(), times.size() * 4);
    if (!times.empty()) std::memcpy(clock.Data(), times.data(), clock.ByteLength());
    auto progress = Napi::Object::New(info.Env());
    progress["completed"] = count;
    progress["failure"] = failure;
    progress["times"] = clock;
    return progress;
  }

  void keepAlive(Info info) {
    const auto& notifier = pointer<OpenQueue>(info[0])->notifier;
    info[1].ToBoolean() ? notifier.Ref(info.Env()) : notifier.Unref(info.Env());
  }

  void closeQueue(Info info) {
    auto* open = pointer<OpenQueue>(info[0]);
    open->queue->close();
    open->notifier.Release();
  }

  void beforeExit(Info info) {
    guardExit();
    if (info[0].ToBoolean()) guardExitOfMainThread();
  }

  Value own(Napi::Env env, std::shared_ptr<Resource> resource) {
    const Value name = wrap(env, resource.get());
    registry->add(std::move(resource));
    return name;
  }

  template <typename T>
  std::shared_ptr<T> share(Value name) {
    return number(name) ? std::static_pointer_cast<T>(registry->share(pointer<Resource>(name))) : nullptr;
  }

  std::shared_ptr<Registry> registry = std::make_shared<Registry>();
  std::list<std::future<void>> threads;
};

NODE_API_ADDON(Addon)
