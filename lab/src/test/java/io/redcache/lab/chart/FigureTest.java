package io.redcache.lab.chart;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;

class FigureTest {
  @Test
  void textStaysText() throws XPathExpressionException {
    String text = "<script>a & 'b' %d</script>";
    InputSource svg = new InputSource(new StringReader(new Figure(text, text, 100).toString()));
    assertThat(XPathFactory.newInstance().newXPath().evaluate("/*/*[last()]", svg)).isEqualTo(text);
  }

  @Test
  void ticksAreRoundNumbers() {
    Axis axis = Axis.upTo(0.67, 4, " s");
    assertThat(axis.ticks().stream().map(axis::label))
        .containsExactly("0 s", "0.2 s", "0.4 s", "0.6 s");
  }
}
