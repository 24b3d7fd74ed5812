#pragma once

#include "kakomi/bots/appraisal.h"
#include "kakomi/bots/mind.h"

namespace kakomi {

// Looks for the capture that wins the most for each step, in `desk.here`. The mind's route is one
// of the candidates, and is left as it is.
class CaptureSearch {
 public:
  // Searches, and leaves `desk.from_head` spread over the passable cells.
  CaptureSearch(Mind& mind, Desk& desk);

  const Appraisal& best() const { return best_; }
  // Whether the ground here is so far below what the mind is used to that it should move on.
  bool IsPoor() const;
  // Makes the best capture the mind's route. Requires best().steps > 0.
  void Adopt();

 private:
  bool Consider(float bias = 1);
  void ConsiderRoute();
  void ConsiderBox(const Box& box);
  void ConsiderShortcuts();
  void ConsiderSortie();
  Point DrawWantedCell();
  Box DrawBox();
  Box Nudged(Box box);

  Mind& mind_;
  Desk& desk_;
  const Situation& here_;
  const CellMask squares_;
  const int longest_;
  Appraisal best_;
  float best_merit_ = -1;
  Box best_box_;
};

}  // namespace kakomi
