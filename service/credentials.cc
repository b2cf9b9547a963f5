#include "curvesum/service/credentials.h"

#include <openssl/pem.h>
#include <openssl/x509.h>

#include <cerrno>
#include <cstdio>
#include <string>

#include "absl/strings/str_cat.h"

namespace curvesum::service {
namespace {

constexpr size_t kMaxPemBytes = size_t{1} << 20;
// What OpenSSL requires by default: that of RSA with 2048 bits.
constexpr int kLeastKeyStrength = 112;

absl::Status Unusable(const std::string& path, std::string_view why) {
  return absl::InvalidArgumentError(absl::StrCat(path, ": ", why));
}

absl::Status ReadPem(const std::string& path, std::string& text) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  if (file == nullptr) return absl::ErrnoToStatus(errno, path);
  text.resize(kMaxPemBytes + 1);
  text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  if (std::ferror(file.get()) != 0) return absl::ErrnoToStatus(errno, path);
  return text.size() <= kMaxPemBytes ? absl::OkStatus()
                                     : Unusable(path, "it is over the limit of 1 MiB");
}

// The first object of its kind in `pem`, or null. It never asks for a password.
template <class T>
auto FirstIn(const std::string& pem, T* (*read)(BIO*, T**, pem_password_cb*, void*),
             void (*free)(T*)) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> bytes(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  return std::unique_ptr<T, void (*)(T*)>(
      read(bytes.get(), nullptr, [](char*, int, int, void*) { return -1; }, nullptr), free);
}

absl::Status CheckKeyPair(const TlsFiles& files,
                          const grpc::SslServerCredentialsOptions::PemKeyCertPair& pair) {
  const auto certificate = FirstIn(pair.cert_chain, PEM_read_bio_X509, X509_free);
  if (certificate == nullptr) return Unusable(files.certificate, "it holds no certificate in PEM");
  if (X509_cmp_current_time(X509_get0_notAfter(certificate.get())) < 0)
    return Unusable(files.certificate, "the certificate has expired");
  const auto key = FirstIn(pair.private_key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (key == nullptr) return Unusable(files.key, "it holds no unencrypted private key in PEM");
  if (EVP_PKEY_get_security_bits(key.get()) < kLeastKeyStrength) {
    return Unusable(files.key, absl::StrCat("a key of ", EVP_PKEY_get_bits(key.get()),
                                            " bits is too weak for TLS"));
  }
  if (X509_check_private_key(certificate.get(), key.get()) != 1) {
    return Unusable(files.key, absl::StrCat("this is not the key of ", files.certificate));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> LoadCredentials(const TlsFiles& files) {
  if (files.certificate.empty()) return grpc::InsecureServerCredentials();
  const bool mutual = !files.client_ca.empty();
  grpc::SslServerCredentialsOptions tls(
      mutual ? GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY
             : GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE);
  auto& pair = tls.pem_key_cert_pairs.emplace_back();
  absl::Status status = ReadPem(files.certificate, pair.cert_chain);
  if (status.ok()) status = ReadPem(files.key, pair.private_key);
  if (status.ok()) status = CheckKeyPair(files, pair);
  if (status.ok() && mutual) status = ReadPem(files.client_ca, tls.pem_root_certs);
  if (!status.ok()) return status;
  if (mutual && FirstIn(tls.pem_root_certs, PEM_read_bio_X509, X509_free) == nullptr) {
    return Unusable(files.client_ca, "it holds no certificate in PEM");
  }
  return grpc::SslServerCredentials(tls);
}

}  // namespace curvesum::service
