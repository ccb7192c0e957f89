#include "io/bytes/write_queue.hpp"

#include <algorithm>
#include <system_error>
#include <utility>

#include "support/parallel.hpp"

namespace gpusssp::detail::io {
namespace {

/// Enough to keep the file busy while a GPU solves its next batch.
constexpr std::size_t most_pieces = 64;
/// No file takes text faster than this many format it.
constexpr unsigned most_threads = 16;

/// Runs `work` with the lock released, and returns what it throws.
template <class Work>
std::exception_ptr unlocked(std::unique_lock<std::mutex>& lock, const Work& work) {
  std::exception_ptr error;
  lock.unlock();
  try {
    work();
  } catch (...) {
    error = std::current_exception();
  }
  lock.lock();
  return error;
}

}  // namespace

WriteQueue::WriteQueue(Write write)
    : write_(std::move(write)), most_threads_(std::min(thread_count(), most_threads)) {
  spare_buffers_.reserve(most_pieces + 1);  // so that no thread fails to put one back
}

WriteQueue::~WriteQueue() {
  const Lock lock(mutex_);
  waiting_.clear();
  is_closed_ = true;
  piece_came_.notify_all();
}

void WriteQueue::push(std::string& bytes) {
  Lock lock(mutex_);
  enqueue({.bytes = std::exchange(bytes, {})}, lock);
  if (!spare_buffers_.empty()) {
    bytes = std::move(spare_buffers_.back());
    spare_buffers_.pop_back();
  }
}

void WriteQueue::push(Format format) {
  Lock lock(mutex_);
  enqueue({.format = std::move(format)}, lock);
}

void WriteQueue::finish() {
  Lock lock(mutex_);
  wait_for_pending(0, lock);
}

void WriteQueue::abandon(const std::exception_ptr& error) noexcept {
  Lock lock(mutex_);
  fail(error);
  piece_done_.wait(lock, [&] { return done_ == started_; });
}

void WriteQueue::enqueue(Piece piece, Lock& lock) {
  wait_for_pending(most_pieces - 1, lock);
  const std::size_t useful_threads = piece.format ? pending() + 1 : 1;
  waiting_.push_back(std::move(piece));
  piece_came_.notify_one();
  if (threads_.size() < std::min(useful_threads, most_threads_)) {
    try {
      threads_.emplace_back([this] { work(); });
    } catch (const std::system_error&) {
      most_threads_ = threads_.size();
    }
  }
  if (threads_.empty()) {
    std::string text;
    write_next(text, lock);
  }
}

void WriteQueue::wait_for_pending(std::size_t most, Lock& lock) {
  piece_done_.wait(lock, [&] { return pending() <= (error_ ? 0 : most); });
  if (error_) {
    std::rethrow_exception(error_);
  }
}

void WriteQueue::work() {
  std::string text;
  Lock lock(mutex_);
  for (;;) {
    piece_came_.wait(lock, [&] { return is_closed_ || !waiting_.empty(); });
    if (is_closed_) {
      return;
    }
    write_next(text, lock);
  }
}

void WriteQueue::write_next(std::string& text, Lock& lock) {
  Piece piece = std::move(waiting_.front());
  waiting_.pop_front();
  const std::uint64_t number = started_++;
  const bool needs_formatting = piece.format != nullptr;
  std::string& bytes = needs_formatting ? text : piece.bytes;
  std::exception_ptr error;
  if (needs_formatting) {
    error = unlocked(lock, [&] { std::exchange(piece.format, nullptr)(text); });
  }

  piece_done_.wait(lock, [&] { return done_ == number; });
  fail(error);
  if (!error_ && !is_closed_) {
    fail(unlocked(lock, [&] { write_(bytes); }));
  }

  bytes.clear();
  if (!needs_formatting) {
    spare_buffers_.push_back(std::move(bytes));
  }
  ++done_;
  piece_done_.notify_all();
}

void WriteQueue::fail(const std::exception_ptr& error) noexcept {
  if (error && !error_) {
    error_ = error;
    waiting_.clear();
  }
}

}  // namespace gpusssp::detail::io
