#include "curvesum/input/storage/s3/settings.h"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "aws/core/auth/AWSCredentialsProvider.h"
#include "aws/core/config/ConfigAndCredentialsCacheManager.h"
#include "aws/core/config/EndpointResolver.h"
#include "curvesum/base/status.h"
#include "curvesum/base/text.h"

namespace curvesum::input {
namespace {

constexpr double kConnectSeconds = 10;
constexpr double kSilentSeconds = 20;
constexpr int kMostAttempts = 100;

std::string Setting(const char* variable, const std::string& profile, const char* key) {
  const char* const value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? value
                                            : Aws::Config::GetCachedConfigValue(profile, key);
}

// A misspelled profile would otherwise mean other credentials, and AWS in place of its endpoint.
absl::Status RequireProfile(const std::string& profile) {
  // The library takes the endpoint from the first of these, and the credentials from the second.
  if (const char* const usual = std::getenv("AWS_PROFILE");
      profile != (usual != nullptr && *usual != '\0' ? usual : "default"))
    return absl::InvalidArgumentError("name the profile with AWS_PROFILE, not AWS_DEFAULT_PROFILE");
  if (profile == "default" || Aws::Config::HasCachedConfigProfile(profile) ||
      Aws::Config::HasCachedCredentialsProfile(profile))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("AWS_PROFILE names ", Quoted(profile), ", which the AWS files do not have"));
}

absl::Status SetEndpoint(std::string_view url, arrow::fs::S3Options& options) {
  const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(url, "://");
  options.scheme = absl::AsciiStrToLower(parts.first);
  options.endpoint_override = absl::StripSuffix(parts.second, "/");
  if ((options.scheme == "http" || options.scheme == "https") &&
      !options.endpoint_override.empty() && url.find_first_of("@?# ") == std::string_view::npos)
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      "AWS_ENDPOINT_URL, or endpoint_url in the AWS config file, must be like https://HOST:PORT");
}

// The bundled libcurl knows only the authorities of the machine that built it.
absl::StatusOr<std::string> Authorities(const std::string& profile) {
  std::string path = Setting("AWS_CA_BUNDLE", profile, "ca_bundle");
  if (const char* const openssl = std::getenv("SSL_CERT_FILE"); path.empty() && openssl != nullptr)
    path = openssl;
  if (!path.empty() && access(path.c_str(), R_OK) != 0)
    return absl::ErrnoToStatus(errno, "cannot read the authorities in " + Quoted(path));
  for (const char* hosts :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
        "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (path.empty() && access(hosts, R_OK) == 0) path = hosts;
  }
  return path;
}

}  // namespace

absl::StatusOr<S3Settings> ReadS3Settings() {
  // A program may have changed the files since it last read a bucket.
  Aws::Config::ReloadCachedConfigFile();
  Aws::Config::ReloadCachedCredentialsFile();
  const std::string profile = Aws::Auth::GetConfigProfileName();
  CURVESUM_RETURN_IF_ERROR(RequireProfile(profile));

  S3Settings settings = {arrow::fs::S3Options::Defaults(),
                         Aws::Config::EndpointResolver::EndpointSource("s3", profile)};
  arrow::fs::S3Options& options = settings.options;
  if (!settings.endpoint.empty()) CURVESUM_RETURN_IF_ERROR(SetEndpoint(settings.endpoint, options));
  if (options.scheme == "https") {
    CURVESUM_ASSIGN_OR_RETURN(options.tls_ca_file_path, Authorities(profile));
  }
  const std::string attempts = Setting("AWS_MAX_ATTEMPTS", profile, "max_attempts");
  if (!attempts.empty() && (!absl::SimpleAtoi(attempts, &settings.attempts) ||
                            settings.attempts < 1 || settings.attempts > kMostAttempts)) {
    return absl::InvalidArgumentError(
        absl::StrCat("AWS_MAX_ATTEMPTS must be a number from 1 to ", kMostAttempts));
  }
  options.connect_timeout = kConnectSeconds;
  options.request_timeout = kSilentSeconds;
  // Otherwise each request would search for them again.
  if (options.GetAccessKey().empty()) options.ConfigureAnonymousCredentials();
  return settings;
}

}  // namespace curvesum::input
