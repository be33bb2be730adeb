/* Registers the .Call entries. */
#include "entry/curves.h"
#include "entry/cycles.h"
#include "entry/diagram.h"
#include "entry/distance.h"
#include "entry/engine.h"
#include "entry/graph.h"
#include "entry/kde.h"
#include "entry/persistence.h"
#include "entry/pool.h"
#include "entry/rst.h"
#include "entry/signal.h"
#include "entry/streams.h"
#include "entry/tails.h"
#include "entry/window.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

/* clang-format off */
static const R_CallMethodDef calls[] = {
  PD_SESSION_CALLS
  PD_STREAMS_CALLS
  PD_KDE_CALLS
  PD_TAILS_CALLS
  PD_WINDOW_CALLS
  PD_PERSISTENCE_CALLS
  PD_GRAPH_CALLS
  PD_DIAGRAM_CALLS
  PD_CURVES_CALLS
  PD_CYCLES_CALLS
  PD_SIGNAL_CALLS
  PD_DISTANCE_CALLS
  PD_RST_CALLS
  PD_POOL_CALLS
  PD_ENGINE_CALLS
  {NULL, NULL, 0}
};
/* clang-format on */

attribute_visible void R_init_pdcompare(DllInfo *dll);

void R_init_pdcompare(DllInfo *dll) {
  R_registerRoutines(dll, NULL, calls, NULL, NULL);
  R_useDynamicSymbols(dll, FALSE);
  R_forceSymbols(dll, TRUE);
}
