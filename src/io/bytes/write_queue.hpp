#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace gpusssp::detail::io {

/// The pieces of a file, formatted and written on other threads while the caller makes more. It
/// holds a bounded number, and beyond that the caller waits.
///
/// The first piece to fail ends the work. Its error comes from the next call, and from all later
/// ones, and by then no thread is at work on a piece.
class WriteQueue {
 public:
  /// Appends to an empty text.
  using Format = std::function<void(std::string& text)>;
  using Write = std::function<void(std::string_view bytes)>;

  /// `write` gets one piece at a time, in order. File systems take no more from several threads.
  explicit WriteQueue(Write write);
  WriteQueue(const WriteQueue&) = delete;
  WriteQueue& operator=(const WriteQueue&) = delete;
  ~WriteQueue();

  /// Takes the bytes, and leaves an empty buffer that has served before if there is one.
  void push(std::string& bytes);
  void push(Format format);

  /// Waits until all pieces are written.
  void finish();

  /// Drops the pieces that wait, and waits for the others. `error` counts as that of a piece.
  void abandon(const std::exception_ptr& error) noexcept;

 private:
  using Lock = std::unique_lock<std::mutex>;

  /// One of the two.
  struct Piece {
    std::string bytes{};
    Format format{};
  };

  [[nodiscard]] std::size_t pending() const { return waiting_.size() + (started_ - done_); }
  void enqueue(Piece piece, Lock& lock);
  void wait_for_pending(std::size_t most, Lock& lock);
  void work();
  void write_next(std::string& text, Lock& lock);
  void fail(const std::exception_ptr& error) noexcept;

  Write write_;
  std::size_t most_threads_;

  std::mutex mutex_;
  std::condition_variable piece_came_;
  std::condition_variable piece_done_;
  std::deque<Piece> waiting_;
  std::vector<std::string> spare_buffers_;
  /// How many pieces have been started, and how many of those are done.
  std::uint64_t started_ = 0;
  std::uint64_t done_ = 0;
  std::exception_ptr error_;
  bool is_closed_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace gpusssp::detail::io
