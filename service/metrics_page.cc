#include "curvesum/service/metrics_page.h"

#include <new>
#include <utility>

#include "event2/buffer.h"
#include "event2/http.h"
#include "event2/listener.h"

namespace curvesum::service {
namespace {

constexpr int kIdleSeconds = 5;
constexpr int kMostRequestBytes = 16 << 10;

void Answer(evhttp_request* request, void* page) {
  const std::string text = (*static_cast<std::function<std::string()>*>(page))();
  evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Type",
                    "text/plain; version=0.0.4; charset=utf-8");
  if (evhttp_request_get_command(request) == EVHTTP_REQ_GET)
    evbuffer_add(evhttp_request_get_output_buffer(request), text.data(), text.size());
  evhttp_send_reply(request, HTTP_OK, "OK", nullptr);
}

}  // namespace

MetricsPage::MetricsPage(EventLoop& loop, int descriptor, std::function<std::string()> page)
    : page_(std::move(page)), http_(evhttp_new(loop.base()), evhttp_free), resume_(loop, [this] {
        evconnlistener_enable(listener_);
        resume_.TriggerAfter(std::chrono::milliseconds(250));
      }) {
  evhttp_bound_socket* const socket =
      http_ == nullptr ? nullptr : evhttp_accept_socket_with_handle(http_.get(), descriptor);
  if (socket == nullptr) throw std::bad_alloc();
  evhttp_set_allowed_methods(http_.get(), EVHTTP_REQ_GET | EVHTTP_REQ_HEAD);
  evhttp_set_timeout(http_.get(), kIdleSeconds);
  evhttp_set_max_headers_size(http_.get(), kMostRequestBytes);
  evhttp_set_max_body_size(http_.get(), kMostRequestBytes);
  evhttp_set_cb(http_.get(), "/metrics", Answer, &page_);
  // With no descriptor left, a listener that stayed on would be woken without end.
  listener_ = evhttp_bound_socket_get_listener(socket);
  evconnlistener_set_error_cb(
      listener_, [](evconnlistener* listener, void*) { evconnlistener_disable(listener); });
  resume_.Trigger();
}

}  // namespace curvesum::service
