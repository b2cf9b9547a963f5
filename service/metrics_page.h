#ifndef CURVESUM_SERVICE_METRICS_PAGE_H_
#define CURVESUM_SERVICE_METRICS_PAGE_H_

#include <functional>
#include <memory>
#include <string>

#include "curvesum/service/transport/events.h"

struct evconnlistener;
struct evhttp;

namespace curvesum::service {

// Serves /metrics over HTTP. An idle connection costs it only a descriptor, for five seconds.
class MetricsPage {
 public:
  // Takes over `descriptor`, which is listening.
  MetricsPage(EventLoop& loop, int descriptor, std::function<std::string()> page);

 private:
  std::function<std::string()> page_;
  std::unique_ptr<evhttp, void (*)(evhttp*)> http_;
  Event resume_;
  evconnlistener* listener_ = nullptr;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_METRICS_PAGE_H_
