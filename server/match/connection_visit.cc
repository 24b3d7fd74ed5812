// How a Connection gets from a request to a venue, speaks to it, and leaves.

#include <utility>

#include "kakomi/match/connection.h"
#include "kakomi/match/shard.h"

namespace kakomi {

void Connection::Request(const v1::ClientMessage& request) {
  if (state_ != State::kGreeted) {
    return SendError({v1::ERROR_CODE_BAD_MESSAGE, "Leave this match before you ask for another."});
  }
  if (past_limits_ && !request.has_resume()) {
    if (const auto crowded = shard_->hub().gate.CheckCrowding(peer_)) {
      return Fail(Disconnect::kFull, crowded->code, crowded->message);
    }
    past_limits_ = false;
  }
  guessed_ = request.join().has_code() || request.spectate().has_code() ||
             !request.watch_replay().code().empty();
  const OrRefusal<AccessClaims> vetted = VetRequest(request, peer_, *shard_);
  if (const auto* refusal = std::get_if<Refusal>(&vetted)) return Refuse(*refusal);
  const auto& claims = std::get<AccessClaims>(vetted);
  std::optional<Inquiry> inquiry = InquiryFor(request, claims, peer_, redirected_, *shard_);
  inquiry ? Ask(*std::move(inquiry), request, claims) : Route(request, claims);
}

void Connection::Ask(Inquiry inquiry, const v1::ClientMessage& request,
                     const AccessClaims& claims) {
  state_ = State::kAsking;
  client_ = shard_->courier().Register(*this);
  const auto answer = [&environment = shard_->environment(), client = client_, request,
                       claims](const std::optional<Refusal>& refusal) {
    environment.Post(ShardOf(client), [=](Shard& shard) {
      Connection* asker = shard.courier().Find(client);
      if (asker == nullptr) return;
      if (refusal) return asker->Dismissed(*refusal);
      asker->EndVisit(/*for_good=*/false);
      asker->Route(request, claims);
    });
  };
  shard_->hub().lobby.directory()->Locate(std::move(inquiry), answer);
}

void Connection::Route(const v1::ClientMessage& request, const AccessClaims& claims) {
  OrRefusal<Passage> routed = RouteRequest(request, claims, peer_, *shard_);
  if (const auto* refusal = std::get_if<Refusal>(&routed)) return Refuse(*refusal);

  Passage& route = std::get<Passage>(routed);
  if (route.shard == shard_->index() || !route.draws_sockets || !link_.MoveTo(route.shard)) {
    return BeginVisit(std::move(route));
  }
  luggage_ = std::make_unique<Luggage>(Luggage{std::move(route)});
  state_ = State::kMoving;
  shard_->Disown(*this);
}

void Connection::Moved(Shard& shard) {
  const std::unique_ptr<Luggage> luggage = std::move(luggage_);
  shard_ = &shard;
  state_ = State::kGreeted;
  shard.Adopt(*this);
  if (!is_open()) return;
  BeginVisit(std::move(luggage->route));
  Receive(luggage->unread);
}

void Connection::BeginVisit(Passage route) {
  state_ = State::kVisiting;
  behind_ = false;
  venue_shard_ = route.shard;
  venue_ = route.venue;
  route.admission.client = client_ = shard_->courier().Register(*this);
  route.admission.deflate = deflate_;
  if (venue_shard_ == shard_->index()) return shard_->Attach(venue_, route.admission);
  shard_->environment().Post(venue_shard_, [route = std::move(route)](Shard& there) {
    there.Attach(route.venue, route.admission);
  });
}

// A lost connection may be found within its venue's tick, so the venue hears of it by post even on
// the same shard.
void Connection::EndVisit(bool for_good) {
  if (state_ != State::kAsking && state_ != State::kVisiting) return;
  shard_->courier().Unregister(client_);
  if (std::exchange(state_, State::kGreeted) == State::kAsking) return;
  if (for_good && venue_shard_ == shard_->index()) return shard_->Detach(venue_, client_, true);
  shard_->environment().Post(venue_shard_,
                             [venue = venue_, client = client_, for_good](Shard& there) {
                               there.Detach(venue, client, for_good);
                             });
}

void Connection::Forward(const v1::ClientMessage& message) {
  if (state_ != State::kVisiting) return;
  if (venue_shard_ == shard_->index()) return shard_->Handle(venue_, client_, message, heard_);
  if (message.has_turn()) {
    return shard_->courier().ForwardTurn(venue_shard_, venue_, client_, message.turn(), heard_);
  }
  shard_->environment().Post(
      venue_shard_, [venue = venue_, client = client_, message, received = heard_](Shard& there) {
        there.Handle(venue, client, message, received);
      });
}

void Connection::Refuse(const Refusal& refusal) {
  shard_->stats().refusals.Add();
  if (guessed_ && refusal.code == v1::ERROR_CODE_NOT_FOUND) {
    shard_->hub().gate.CountWrongCode(peer_, shard_->environment().Now());
  }
  SendError(refusal);
}

void Connection::Dismissed(const Refusal& reason) {
  state_ = State::kGreeted;
  shard_->courier().Unregister(client_);
  if (!reason.fatal) return Refuse(reason);
  FailWith(reason.redirect == nullptr ? Disconnect::kEvicted : Disconnect::kRedirected, reason);
}

}  // namespace kakomi
