#include "kakomi/match/secrets.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

namespace kakomi {
namespace {

constexpr size_t kTokenSecretBytes = 16;

void AppendBigEndian(uint64_t number, size_t bytes, std::string& out) {
  while (bytes-- > 0) out.push_back(static_cast<char>(number >> (8 * bytes)));
}

uint64_t ReadBigEndian(absl::string_view bytes) {
  uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

}  // namespace

uint64_t NewRandomNumber(Environment& environment) {
  return ReadBigEndian(environment.SecretBytes(sizeof(uint64_t)));
}

std::string NewMatchId(Environment& environment) {
  return absl::BytesToHexString(environment.SecretBytes(12));
}

std::string NewRoomCode(Environment& environment) {
  constexpr absl::string_view kAlphabet = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
  static_assert(256 % kAlphabet.size() == 0);
  std::string code = environment.SecretBytes(6);
  for (char& letter : code) letter = kAlphabet[static_cast<uint8_t>(letter) % kAlphabet.size()];
  return code;
}

std::string NormalRoomCode(absl::string_view code) {
  std::string normal = absl::AsciiStrToUpper(code);
  std::erase_if(normal, [](char letter) { return letter == '-' || absl::ascii_isspace(letter); });
  return normal;
}

std::string NewResumeToken(SeatAddress seat, Environment& environment) {
  std::string token;
  AppendBigEndian(seat.room, sizeof(RoomId), token);
  AppendBigEndian(seat.seat, sizeof(SeatId), token);
  return token + environment.SecretBytes(kTokenSecretBytes);
}

std::optional<SeatAddress> SeatOfResumeToken(absl::string_view token) {
  if (token.size() != sizeof(RoomId) + sizeof(SeatId) + kTokenSecretBytes) return std::nullopt;
  return SeatAddress{
      ReadBigEndian(token.substr(0, sizeof(RoomId))),
      static_cast<SeatId>(ReadBigEndian(token.substr(sizeof(RoomId), sizeof(SeatId))))};
}

std::string DigestOf(absl::string_view secret) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(),
         reinterpret_cast<unsigned char*>(digest.data()));
  return digest;
}

bool HasDigest(absl::string_view secret, absl::string_view digest) {
  const std::string actual = DigestOf(secret);
  return digest.size() == actual.size() &&
         CRYPTO_memcmp(digest.data(), actual.data(), actual.size()) == 0;
}

}  // namespace kakomi
