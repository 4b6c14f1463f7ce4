#pragma once

/// Whether a child of this process has ended, or does within some seconds.
bool endsSoon(int id);
