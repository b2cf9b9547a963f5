#ifndef CURVESUM_SERVICE_TRANSPORT_TLS_H_
#define CURVESUM_SERVICE_TRANSPORT_TLS_H_

#include <openssl/ssl.h>

#include <array>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace curvesum::service {

// Paths of PEM files. With no certificate there is no TLS, and with a client CA it is mutual.
struct TlsFiles {
  std::string certificate;
  std::string key;
  std::string client_ca;
};

// The server's side of TLS, from files that may be renewed. Errors name a file, and never quote it.
class Tls {
 public:
  static absl::StatusOr<Tls> Load(const TlsFiles& files);

  // Reads the files again. Returns whether they have changed. If they have and are unusable, it
  // keeps the context that it has, and fails just once.
  absl::StatusOr<bool> Reload();

  const std::shared_ptr<SSL_CTX>& context() const { return context_; }

  struct Pem {
    bool operator==(const Pem&) const = default;

    std::string path;
    absl::StatusOr<std::string> text = "";
  };

 private:
  absl::Status Build();

  std::array<Pem, 3> files_;  // The certificate, its key, and the clients' authorities.
  std::shared_ptr<SSL_CTX> context_;
};

}  // namespace curvesum::service

#endif  // CURVESUM_SERVICE_TRANSPORT_TLS_H_
