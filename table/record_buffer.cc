#include "curvesum/table/record_buffer.h"

#include <cstring>
#include <new>

namespace curvesum::table {
namespace {

constexpr size_t kBatchBytes = size_t{256} << 10;

}  // namespace

const absl::Status& RecordBuffer::Flush() {
  if (status_.ok() && count_ > 0) {
    status_ = consumer_(std::span(records_).first(count_), std::span(marks_).first(count_));
  }
  flushed_ += count_;
  count_ = 0;
  next_ = bytes_.data();
  return status_;
}

char* RecordBuffer::MakeRoom(char* out, size_t size) {
  const std::string_view begun(next_, out);
  Flush().IgnoreError();
  if (!begun.empty()) std::memmove(bytes_.data(), begun.data(), begun.size());
  // Doubling what is there keeps a record of many long cells from moving once for each.
  if (!bytes_.Reserve(kBatchBytes + 2 * begun.size() + size)) throw std::bad_alloc();
  next_ = bytes_.data();
  end_ = next_ + bytes_.capacity();
  return next_ + begun.size();
}

}  // namespace curvesum::table
