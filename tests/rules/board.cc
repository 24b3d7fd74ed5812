#include "tests/rules/board.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <iterator>
#include <sstream>
#include <stdexcept>

namespace kakomi {

void PrintTo(const ScenarioRun& run, std::ostream* out) { *out << testing::Describe(run.world()); }

namespace testing {
namespace {

std::string NameOf(SeatId seat) {
  return seat == kNobody ? "nobody" : std::string(1, static_cast<char>('a' + seat - 1));
}

std::string PlaceOf(const World& world, Cell cell) {
  const Point at = world.size().PointOf(cell);
  return absl::StrCat(at.x, ",", at.y);
}

}  // namespace

Rows Picture(const std::string& text) {
  std::istringstream words(text);
  return {std::istream_iterator<std::string>(words), {}};
}

Rows OpenField(int width, int height) { return Rows(height, std::string(width, '.')); }

std::vector<Direction> StepsOf(const std::string& letters) {
  std::vector<Direction> steps;
  for (const char letter : letters) {
    steps.push_back(static_cast<Direction>(std::string_view(".URDL").find(letter)));
  }
  return steps;
}

ScenarioRun Play(const Scenario& scenario) {
  absl::StatusOr<ScenarioRun> run = ScenarioRun::Start(scenario, BuiltInRuleSets());
  if (!run.ok()) throw std::invalid_argument(run.status().ToString());
  run->Finish();
  return *std::move(run);
}

ScenarioRun Walk(Point start, const std::string& moves) {
  Point at = start;
  Point corner = start;
  for (const Direction step : StepsOf(moves)) {
    at = Neighbour(at, step);
    corner = {std::max(corner.x, at.x), std::max(corner.y, at.y)};
  }
  return Play({OpenField(corner.x + 1, corner.y + 1), {{start, moves}}});
}

std::vector<Cell> TrailOf(const World& world, SeatId seat) {
  const Trail& trail = world.player(seat).trail;
  std::vector<Cell> cells(trail.size());
  for (int entry = 0; entry < trail.size(); ++entry) cells[entry] = trail[entry].cell;
  return cells;
}

std::vector<std::string> EventsOf(const World& world) {
  constexpr const char* kCauses[] = {"other", "head-on", "enclosed", "cut", "wall", "landless"};
  std::vector<std::string> lines;
  for (const Cut& cut : world.events().cuts) {
    lines.push_back(
        absl::StrCat(NameOf(cut.by), " cut ", NameOf(cut.seat), " at ", PlaceOf(world, cut.cell)));
  }
  for (const Knockout& out : world.events().knockouts) {
    lines.push_back(absl::StrCat(NameOf(out.seat), " out: ", kCauses[static_cast<int>(out.cause)],
                                 " by ", NameOf(out.by), " at ", PlaceOf(world, out.cell)));
  }
  for (const Paint& paint : world.events().paints) {
    int cells = 0;
    for (const Span& span : world.events().SpansOf(paint)) cells += span.length();
    lines.push_back(absl::StrCat(NameOf(paint.owner), " gets ", cells));
    if (paint.loop_length > 0) absl::StrAppend(&lines.back(), " with ", paint.loop_length);
  }
  return lines;
}

std::string Describe(const World& world) {
  std::string text = absl::StrCat("\n", absl::StrJoin(DrawOwners(world), "\n"), "\n");
  for (const Player& player : world.players()) {
    absl::StrAppend(&text, NameOf(player.seat), player.alive ? " at " : " out at ", player.head.x,
                    ",", player.head.y, ", score ", player.score, ", trail ",
                    absl::StrJoin(TrailOf(world, player.seat), " "), "\n");
  }
  return text;
}

std::string AuditBooks(const World& world) {
  const Territory& territory = world.territory();
  std::vector<uint32_t> scores(world.seats() + 1);
  std::vector<int> marks(world.seats() + 1);
  std::vector<uint32_t> hashes(territory.layout().count());
  std::vector<bool> owned(territory.layout().count());
  for (Cell cell = 0; cell < world.size().cells(); ++cell) {
    const Point at = world.size().PointOf(cell);
    ++marks[world.MarkAt(at).seat];
    const SeatId owner = world.OwnerAt(at);
    if (owner == kNobody) continue;
    if (!world.arena().IsFloor(at)) return "a wall is owned";
    ++scores[owner];
    hashes[territory.layout().ChunkAt(at)] += SpanTerm(cell, cell + 1) * OwnerTerm(owner);
    owned[territory.layout().ChunkAt(at)] = true;
  }
  uint32_t hash = 0;
  for (ChunkId chunk = 0; chunk < hashes.size(); ++chunk) {
    if (territory.ChunkHash(chunk) != hashes[chunk]) return "a chunk's hash is wrong";
    if (territory.IsUnowned(chunk) == owned[chunk]) return "a chunk's count is wrong";
    hash += hashes[chunk];
  }
  if (territory.hash() != hash) return "the territory's hash is wrong";
  for (const Player& player : world.players()) {
    if (player.score != scores[player.seat]) return "a score is wrong";
    if (player.trail.size() != marks[player.seat]) return "a mark is stray or missing";
    uint32_t trail_hash = 0;
    for (int entry = 0; entry < player.trail.size(); ++entry) {
      const World::Mark mark = world.MarkAt(world.size().PointOf(player.trail[entry].cell));
      if (mark.seat != player.seat || world.IndexOf(mark) != entry) return "a mark is wrong";
      trail_hash += CellTerm(player.trail[entry].cell);
    }
    if (player.trail.hash() != trail_hash) return "a trail's hash is wrong";
  }
  return "";
}

}  // namespace testing
}  // namespace kakomi
