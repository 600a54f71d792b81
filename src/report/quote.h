/* The user's text inside a string of another language. Both languages want UTF-8, so any other
 * byte becomes a question mark. */
#ifndef GCNOPT_REPORT_QUOTE_H
#define GCNOPT_REPORT_QUOTE_H

#include "base/buffer.h"

/* With its quotation marks. */
void quote_json(Buffer *out, Text text);

/* Without them, since a label is made of several pieces. */
void escape_dot(Buffer *out, Text text);

#endif
