#include "curvesum/input/formats/parquet/page_skipping.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "arrow/buffer.h"
#include "arrow/result.h"
#include "arrow/status.h"
#include "curvesum/input/formats/parquet/arrow_file.h"
#include "parquet/column_reader.h"

namespace curvesum::input {
namespace {

using ChoiceOf = std::function<PageChoice*(int column)>;

// The bytes of one column of a row group, as the library's reader of pages asks for them.
class PageStream final : public arrow::io::InputStream {
 public:
  PageStream(ArrowFile file, int64_t start, int64_t size)
      : file_(std::move(file)), position_(start), end_(start + size) {}

  // The library skips bytes by reading them, and does not look at what it gets.
  void SkipNextRead() { skip_ = true; }

  // It asks for far more than a header takes, and for twice as much whenever that was too little.
  arrow::Result<std::string_view> Peek(int64_t size) override {
    ARROW_ASSIGN_OR_RAISE(header_, file_->ReadAt(position_, std::min(size / 32, end_ - position_)));
    return std::string_view(*header_);
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) override {
    size = std::min(size, end_ - position_);
    const int64_t start = std::exchange(position_, position_ + size);
    // What it has peeked at, it reads next.
    const std::shared_ptr<arrow::Buffer> header = std::exchange(header_, nullptr);
    if (header != nullptr && size <= header->size()) return arrow::SliceBuffer(header, 0, size);
    return file_->ReadAt(start, std::exchange(skip_, false) ? 0 : size);
  }

  arrow::Result<int64_t> Read(int64_t /*size*/, void* /*out*/) override {
    return arrow::Status::NotImplemented("reading into a given buffer");
  }
  arrow::Status Close() override { return arrow::Status::OK(); }
  arrow::Result<int64_t> Tell() const override { return position_; }
  bool closed() const override { return false; }

 private:
  ArrowFile file_;
  int64_t position_;
  int64_t end_;
  bool skip_ = false;
  std::shared_ptr<arrow::Buffer> header_;
};

class SkippingGroup final : public parquet::RowGroupReader::Contents {
 public:
  SkippingGroup(std::shared_ptr<parquet::RowGroupReader> plain, ArrowFile file,
                const parquet::ReaderProperties& properties, ChoiceOf choice_of)
      : plain_(std::move(plain)),
        file_(std::move(file)),
        properties_(properties),
        choice_of_(std::move(choice_of)) {}

  std::unique_ptr<parquet::PageReader> GetColumnPageReader(int column) override {
    PageChoice* const choice = choice_of_(column);
    if (choice == nullptr) return plain_->GetColumnPageReader(column);
    const std::unique_ptr<parquet::ColumnChunkMetaData> about = metadata()->ColumnChunk(column);
    const auto stream =
        std::make_shared<PageStream>(file_, StartOf(*about), about->total_compressed_size());
    std::unique_ptr<parquet::PageReader> pages =
        parquet::PageReader::Open(stream, about->num_values(), about->compression(), properties_);
    pages->set_data_page_filter([choice, stream](const parquet::DataPageStats& page) {
      const int64_t first_row =
          std::exchange(choice->rows_seen, choice->rows_seen + page.num_values);
      if (choice->keeps(first_row, page.num_values)) return false;
      choice->rows_skipped += page.num_values;
      stream->SkipNextRead();
      return true;
    });
    return pages;
  }

  const parquet::RowGroupMetaData* metadata() const override { return plain_->metadata(); }
  const parquet::ReaderProperties* properties() const override { return &properties_; }

 private:
  std::shared_ptr<parquet::RowGroupReader> plain_;
  ArrowFile file_;
  parquet::ReaderProperties properties_;
  ChoiceOf choice_of_;
};

class SkippingFile final : public parquet::ParquetFileReader::Contents {
 public:
  SkippingFile(const ArrowFile& file, const parquet::ReaderProperties& properties,
               const std::shared_ptr<parquet::FileMetaData>& metadata, ChoiceOf choice_of)
      : plain_(Contents::Open(file, properties, metadata)),
        file_(file),
        properties_(properties),
        choice_of_(std::move(choice_of)) {}

  std::shared_ptr<parquet::RowGroupReader> GetRowGroup(int group) override {
    return std::make_shared<parquet::RowGroupReader>(std::make_unique<SkippingGroup>(
        plain_->GetRowGroup(group), file_, properties_, choice_of_));
  }

  void Close() override { plain_->Close(); }
  std::shared_ptr<parquet::FileMetaData> metadata() const override { return plain_->metadata(); }
  std::shared_ptr<parquet::PageIndexReader> GetPageIndexReader() override {
    return plain_->GetPageIndexReader();
  }
  parquet::BloomFilterReader& GetBloomFilterReader() override {
    return plain_->GetBloomFilterReader();
  }

 private:
  std::unique_ptr<Contents> plain_;
  ArrowFile file_;
  parquet::ReaderProperties properties_;
  ChoiceOf choice_of_;
};

}  // namespace

std::unique_ptr<parquet::ParquetFileReader> OpenSkippingPages(
    const ArrowFile& file, const parquet::ReaderProperties& properties,
    const std::shared_ptr<parquet::FileMetaData>& metadata, ChoiceOf choice_of) {
  auto reader = std::make_unique<parquet::ParquetFileReader>();
  reader->Open(std::make_unique<SkippingFile>(file, properties, metadata, std::move(choice_of)));
  return reader;
}

}  // namespace curvesum::input
