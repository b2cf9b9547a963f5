#include "curvesum/service/transport/events.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include "gtest/gtest.h"

namespace curvesum::service {
namespace {

TEST(EventLoop, ReadsItsDescriptorsWhileACallbackKeepsTriggeringItself) {
  EventLoop loop;
  const int descriptor = eventfd(0, 0);
  ASSERT_GE(descriptor, 0);
  bool was_read = false;
  int runs = 0;
  {
    Event reader(loop, descriptor, Event::Readiness::kReadable, [&] { was_read = true; });
    reader.Watch(true);
    Event busy(loop, [&] {
      if (runs == 0) eventfd_write(descriptor, 1);
      if (was_read || ++runs == 100'000) return loop.Stop();
      busy.Trigger();
    });
    busy.Trigger();
    loop.Run();
  }
  close(descriptor);
  EXPECT_LT(runs, 200);
}

}  // namespace
}  // namespace curvesum::service
